import sqlite3
from contextlib import closing

import pytest

import quizgen
from quizgen import QuizgenError
from quizgen.course.storage import database


def connect(room):
    return closing(sqlite3.connect(room.root / "records.sqlite"))


@pytest.mark.parametrize(
    "statement", ["DELETE FROM papers", "UPDATE entries SET body = ''", "DELETE FROM course"]
)
def test_records_only_grow(built, statement):
    with connect(built) as connection, pytest.raises(sqlite3.IntegrityError, match="only grow"):
        connection.execute(statement)


def test_newer_records_are_refused_and_left_alone(built):
    with connect(built) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (built.root / "records.sqlite").read_bytes()
    result = built.run("build", "q")
    assert result.status == 1
    assert "newer quizgen" in result.err
    assert (built.root / "records.sqlite").read_bytes() == before


def test_a_migration_is_backed_up_and_atomic(built, monkeypatch):
    def fail(records):
        records.run("CREATE TABLE half (done)")
        raise QuizgenError("interrupted")

    paper, steps = built.paper("001"), database.MIGRATIONS
    built.course.close()
    monkeypatch.setattr(database, "MIGRATIONS", [*steps, fail])
    with pytest.raises(QuizgenError, match="interrupted"):
        built.paper("001")
    monkeypatch.setattr(
        database, "MIGRATIONS", [*steps, lambda r: r.run("CREATE TABLE half (done)")]
    )
    assert built.paper("001") == paper
    for copy in built.root.glob("backups/*-format-*"):
        with closing(sqlite3.connect(copy)) as backup:
            assert backup.execute("PRAGMA user_version").fetchone() == (len(steps),)
            assert backup.execute("SELECT count(*) FROM papers").fetchone() == (3,)
    assert len(list(built.root.glob("backups/*-format-*"))) == 2


def test_next_years_course_has_the_quizzes_but_no_students_and_a_new_secret(built, tmp_path):
    with quizgen.init(tmp_path / "next", source=built.root) as course:
        assert course.records.secret != built.course.records.secret
        assert not course.records.papers("q")
        assert (course.root / "roster.csv").read_text() == "id,name,email,section\n"
        assert course.quiz("q").title == "Quiz"
        assert course.bank()["own/sums"].title == "Two numbers"
