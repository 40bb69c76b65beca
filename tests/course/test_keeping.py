"""Records are hard to lose."""

import os
import re
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

import quizgen
from quizgen.course.storage import backups
from tests.courses import Classroom, run


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def dump(path):
    with closing(sqlite3.connect(path)) as file:
        return list(file.iterdump())


def refusal(root):
    """What build says. Neither it nor grade may change a file."""
    before = contents(root)
    results = [run(root, command, "q") for command in ("build", "grade")]
    assert [result.status for result in results] == [1, 1]
    assert contents(root) == before
    return results[0].err


def follow(root, message):
    assert run(root, "restore", re.search(r"quizgen restore ([^\s`]+)", message)[1]).status == 0


def as_the_first_release_left_it(root):
    settings = root / "course.toml"
    settings.write_text(settings.read_text().split("\n", 1)[1])
    (root / ".last-record").unlink()
    shutil.rmtree(root / "backups")


@pytest.fixture
def term(built):
    built.hand_in("001", built.keys("001"))
    quizgen.mark(built.course, "q", "001", "1a", 0.5)
    built.course.close()
    return built


@pytest.mark.parametrize("older", [False, True])
def test_a_git_clone_draws_nothing_until_it_has_the_records(term, tmp_path, older):
    if older:
        as_the_first_release_left_it(term.root)
    ignored = [line.rstrip("/") for line in (term.root / ".gitignore").read_text().splitlines()]
    clone = shutil.copytree(term.root, tmp_path / "clone", ignore=shutil.ignore_patterns(*ignored))
    shutil.copy(term.root / "roster.csv", clone)
    assert re.search("(?s)is missing.*Git.*restore FILE.*init DIR --from", refusal(clone))
    assert run(clone, "restore", term.root).status == 0
    assert "3.5" in run(clone, "show", "q", "001").out


@pytest.mark.parametrize("damage", ["empty", "text", "cut", "gone", "foreign"])
def test_lost_records_are_refused_and_the_named_backup_has_everything(term, tmp_path, damage):
    path = term.root / "records.sqlite"
    whole = dump(path)
    if damage == "gone":
        path.unlink()
    elif damage == "foreign":
        quizgen.init(tmp_path / "next", source=term.root).close()
        shutil.copy(tmp_path / "next/records.sqlite", path)
    else:
        cut = path.read_bytes()[:9000]
        path.write_bytes({"empty": b"", "text": b"no database" * 99, "cut": cut}[damage])
    follow(term.root, refusal(term.root))
    assert dump(path) == whole
    assert term.sheet("001").score == 3.5


@pytest.mark.parametrize("older", [False, True])
def test_records_from_before_a_redraw_are_used_only_on_purpose(term, older):
    path, first = term.root / "records.sqlite", term.paper("002").code
    earlier = path.read_bytes()
    term.build(redraw=True, only=["key"])
    term.course.close()
    if older:
        as_the_first_release_left_it(term.root)
    else:
        shutil.rmtree(term.root / "build")
    later = dump(path)
    path.write_bytes(earlier)
    assert "quizgen restore records.sqlite" in refusal(term.root)
    assert term.run("restore", "records.sqlite").status == 0
    assert term.paper("002").code == first
    assert older or later in [dump(kept) for kept in term.root.glob("backups/*-replaced.sqlite")]


def test_copying_a_tas_records_back_does_not_drop_marks(term, tmp_path):
    copy = shutil.copytree(term.root, tmp_path / "ta")
    assert run(copy, "mark", "q", "001", "1b", "1").status == 0
    assert term.run("mark", "q", "001", "1c", "0").status == 0
    shutil.copy(copy / "records.sqlite", term.root)
    follow(term.root, refusal(term.root))
    assert term.sheet("001").score == 2.5


def test_another_courses_records_are_not_restored(term, tmp_path):
    other = Classroom(tmp_path / "other")
    before = contents(term.root)
    assert "another course's" in term.run("restore", other.root).err
    assert "not a sound copy" in term.run("restore", "roster.csv").err
    assert contents(term.root) == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_id_is_added_without_disturbing_the_file(term, encoding):
    text = '# Mine\r\ntitle = "Métodos"  # é\r\n[macros]\r\nid = "x"'
    (term.root / "course.toml").write_bytes(text.encode(encoding))
    assert term.sheet("001").score == 3.5
    line, rest = (term.root / "course.toml").read_bytes().decode(encoding).split("\r\n", 1)
    assert rest == text
    assert re.match('id = "[0-9a-f]{16}"', line)


def test_a_course_set_up_by_hand_starts_its_records(room, tmp_path):
    bare = shutil.copytree(
        room.root, tmp_path / "bare", ignore=shutil.ignore_patterns(".*", "records*", "backups")
    )
    (bare / "course.toml").write_text("")
    assert run(bare, "build", "q", "--only", "notebook").status == 0


def test_backups_are_current_and_bounded(term):
    latest = term.root / "backups" / backups.LATEST
    for day in range(12, 0, -1):
        os.utime(latest, (time.time() - day * 86400,) * 2)
        quizgen.void(term.course, "q", "1c", undo=bool(day % 2))
        assert dump(latest) == dump(term.root / "records.sqlite")
    names = [path.stem.rsplit("-")[-1] for path in latest.parent.iterdir()]
    assert sorted(names) == ["daily"] * 7 + ["latest"] + ["void"] * 5


def test_a_damaged_backup_is_made_anew(term):
    latest = term.root / "backups" / backups.LATEST
    latest.write_bytes(b"damaged" * 99)
    quizgen.excuse(term.course, "q", "002")
    assert dump(latest) == dump(term.root / "records.sqlite")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["gradebook"], "week1.csv"),
        (["review", "export", "q", "--pen"], "week1.csv"),
        (["practice", "own/sums"], "notes.pdf"),
    ],
)
def test_a_command_replaces_only_its_own_output(term, command, name):
    theirs = "student_id,1a,1b\n001,,\n"
    path = term.write(name, theirs)
    assert "left alone" in term.run(*command, "--out", name).err
    assert path.read_text() == theirs
    path.unlink()
    assert [term.run(*command, "--out", name).status for _ in range(2)] == [0, 0]
    path.write_bytes(path.read_bytes() + b"002,my own note,1,1,1,1,1,1,1,1,1,1,1,1\n")
    assert term.run(*command, "--out", name).status == 1
