import pytest

from tests.courses import Classroom


@pytest.fixture
def room(tmp_path):
    """A small course that has not been built."""
    classroom = Classroom(tmp_path / "course")
    yield classroom
    classroom.course.close()


@pytest.fixture
def built(room):
    """The same course, with its papers drawn."""
    room.build()
    return room
