import pytest

from quizgen.workflows.building import paper_files
from tests.web.desk.visits import Visitor, classroom, with_work


@pytest.fixture
def no_pdfs(monkeypatch):
    """Typesetting would take most of these tests' time."""
    publish = paper_files.publish
    monkeypatch.setattr(
        paper_files, "publish", lambda *a, **k: publish(*a, **k | {"only": ["notebook"]})
    )


@pytest.fixture
def room(tmp_path):
    made = with_work(classroom(tmp_path / "course"))
    yield made
    made.course.close()


@pytest.fixture
def versions(tmp_path):
    """Two shared versions, and nothing handed in."""
    made = classroom(tmp_path / "versions", "versions = 2\n")
    yield made
    made.course.close()


@pytest.fixture
def visit():
    visitors = []

    def open_desk(room):
        visitors.append(Visitor(room))
        return visitors[-1]

    yield open_desk
    for each in visitors:
        each.opened.close()


@pytest.fixture
def desk(room, visit):
    return visit(room)
