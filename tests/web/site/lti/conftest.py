from contextlib import closing

import pytest

from quizgen.exchange.lti.keys import ToolKey
from tests.web.site.lti.edx import Edx
from tests.web.site.visits import online_room


@pytest.fixture
def edx(tmp_path):
    """An LMS with two registrations of a course's site."""
    with closing(Edx()) as lms:
        lms.room = room = online_room(tmp_path / "c", "minutes = 30")
        with (room.root / "course.toml").open("a", encoding="utf-8") as settings:
            settings.write(lms.settings() + lms.settings("two"))
        lms.tool, lms.tool_key = "http://127.0.0.1:8000", ToolKey(room.root).public
        yield lms
        room.course.close()
