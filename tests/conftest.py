import hashlib
import os
from collections import Counter
from types import SimpleNamespace

import pytest

from quizgen.course.storage import database
from tests.courses import Classroom


@pytest.fixture(scope="session", autouse=True)
def seeded_secrets():
    """Each course's secret follows from the test's name, so that its papers repeat."""
    made = Counter()

    def token_bytes(size):
        test = os.environ["PYTEST_CURRENT_TEST"]
        made[test] += 1
        return hashlib.sha256(f"{test} {made[test]}".encode()).digest()[:size]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "secrets", SimpleNamespace(token_bytes=token_bytes))
        yield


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
