"""Kills, full disks and simultaneous commands."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import quizgen
from tests.courses import start

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

SIZE = 40
# Dies, with no chance to tidy up, just before its nth statement.
DOOMED = """
import itertools, os, signal, sys
from quizgen.cli import main
from quizgen.course.storage.database import Database

run, calls, last = Database.run, itertools.count(1), int(sys.argv.pop(1))

def doomed(self, statement, *values):
    if statement.startswith(("INSERT", "COMMIT")) and next(calls) == last:
        os.kill(os.getpid(), signal.SIGKILL)
    run(self, "PRAGMA cache_size = 1")  # so that uncommitted pages reach the file
    return run(self, statement, *values)

Database.run = doomed
main()
"""


@pytest.fixture
def large(room):
    room.write("roster.csv", "id,name\n" + "".join(f"s{n},Student {n}\n" for n in range(SIZE)))
    return room


def counts(room):
    with closing(sqlite3.connect(room.root / "records.sqlite")) as records:
        assert records.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return records.execute(
            "SELECT (SELECT count(*) FROM papers), count(*) FROM entries WHERE kind = 'submission'"
        ).fetchone()


def all_keys(room):
    lines = (f"s{n},{k},{v}\n" for n in range(SIZE) for k, v in room.keys(f"s{n}").items())
    return room.write("all.csv", "student_id,part,answer\n" + "".join(lines))


def killed(room, seed, *arguments):
    for last in (*random.Random(seed).sample(range(1, SIZE), 2), SIZE + 1):
        command = [sys.executable, "-c", DOOMED, str(last), *map(str, arguments)]
        assert subprocess.run(command, cwd=room.root, capture_output=True).returncode == -9
        yield counts(room)


def test_a_kill_leaves_all_or_nothing(large):
    assert set(killed(large, 1, "build", "q", "--only", "notebook")) == {(0, 0)}
    large.build()
    table = all_keys(large)
    assert set(killed(large, 2, "grade", "q", table)) == {(SIZE, 0)}
    quizgen.grade(large.course, "q", table)
    large.edit("problem_bank/own/sums.py", "Double it.", "Double that.")
    assert set(killed(large, 3, "amend", "q", "--yes")) == {(SIZE, SIZE)}
    quizgen.amend(large.course, "q")
    assert {row["score"] for row in large.grades().values()} == {"4"}


def test_a_full_disk_is_explained_and_loses_nothing(large):
    import resource

    large.build()
    table = all_keys(large)
    room = (large.root / "records.sqlite").stat().st_size

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    process = start(large.root, "grade", "q", table, preexec_fn=fill_disk)
    _, error = process.communicate()
    assert (process.returncode, counts(large)) == (1, (SIZE, 0))
    assert "disk has room" in error
    assert "Traceback" not in error
    assert quizgen.grade(large.course, "q", table).added == SIZE


def test_commands_at_once_agree(large):
    def together(*commands):
        for process in [start(large.root, *command) for command in commands]:
            _, error = process.communicate()
            assert process.returncode == 0, error

    together(*[("build", "q", "--only", "notebook")] * 2)
    table = all_keys(large)
    other = shutil.copy(table, large.root / "copy.csv")
    together(("grade", "q", table), ("grade", "q", other), ("excuse", "q", "s0"))
    assert counts(large) == (SIZE, SIZE)
    assert [row["status"] for row in large.grades().values()] == ["excused"] + ["graded"] * (
        SIZE - 1
    )
