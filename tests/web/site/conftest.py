import pytest

from tests.web.site.visits import Site, online_room


@pytest.fixture
def opening(tmp_path):
    """Opens a site on a new course, or again on the course of an earlier one."""
    sites = []

    def open_site(online="", *, room=None, **options):
        sites.append(Site(room or online_room(tmp_path / f"c{len(sites)}", online, **options)))
        return sites[-1]

    yield open_site
    for site in sites:
        site.open.close()
        site.room.course.close()


@pytest.fixture
def quiz(opening):
    return opening("minutes = 30")


@pytest.fixture
def homework(opening):
    return opening("tries = 2")
