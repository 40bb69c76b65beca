"""Records that the first release wrote must open whole, with no exercise to hand."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

import quizgen
from quizgen.course.storage import records
from quizgen.exchange.mail.letters import DELIVERIES
from quizgen.exchange.review.marks import REVIEW_ITEMS
from tests.courses import rows, run, tighten

KINDS = [records.EDITIONS, records.ENROLMENTS, records.SUBMISSIONS, records.DECISIONS]
KINDS += [records.LAYOUTS, DELIVERIES, REVIEW_ITEMS]


@pytest.fixture
def old(tmp_path):
    """The course, and its stored entries and papers as they were before quizgen opened them."""
    with closing(sqlite3.connect(tmp_path / "records.sqlite")) as file:
        file.executescript(Path(__file__).with_name("format1.sql").read_text(encoding="utf-8"))
        entries = file.execute("SELECT number, body FROM entries").fetchall()
        papers = file.execute("SELECT code, body FROM papers ORDER BY number").fetchall()
    (tmp_path / "course.toml").write_text("")
    (tmp_path / "quizzes").mkdir()
    (tmp_path / "quizzes/q.toml").write_text("[[problem]]\nid = 'own/sums'\n")
    with quizgen.Course(tmp_path) as course:
        yield course, entries, papers


def test_every_entry_and_paper_keeps_all_that_it_held(old):
    def plain(value):
        return json.loads(msgspec.json.encode(value))

    course, entries, papers = old
    read = {e.number: plain(e.value) for kind in KINDS for e in course.records.entries("q", kind)}
    assert read == {number: json.loads(body) for number, body in entries}
    read = {code: plain(paper) for code, paper in course.records.papers("q").items()}
    assert read == {code: json.loads(zlib.decompress(body)) for code, body in papers}


def test_the_marks_are_as_they_were(old):
    sheets = [quizgen.show(old[0], "q", student).sheet for student in ("001", "002", "003", "004")]
    assert [(sheet.status, sheet.score, sheet.max_score) for sheet in sheets] == [
        ("graded", 17.5, 18),
        ("review", 11.5, 18),
        ("excused", None, 18),
        ("review", 0, 18),
    ]
    scores = [0.5, 2, 0, 1, 0, 1, 1, None, 2, 1, 1, 1, None, 1]
    assert [mark.score for mark in sheets[1].marks] == scores


def test_the_papers_still_print(old):
    course = old[0]
    (course.root / "roster.csv").write_text("id,name\n001,Ann Example\n")
    folder = quizgen.build(course, "q", as_recorded=True).folder
    assert "Double the sum." in (folder / "students/001.ipynb").read_text(encoding="utf-8")
    assert (folder / "keys/001.pdf").read_bytes().startswith(b"%PDF")


@pytest.fixture
def results(tmp_path):
    """The results that the first release wrote from these records."""
    folder = tmp_path / "build/q/grades"
    return shutil.copytree(Path(__file__).with_name("format1_results"), folder)


def test_the_records_are_backed_up_and_compared_with_the_last_results(old, results):
    before = rows(results / "grades.csv")
    assert "Every mark is as in the results" in run(old[0].root, "grade", "q").out
    assert rows(results / "grades.csv") == before
    (backup,) = old[0].root.glob("backups/*format-1*")
    with closing(sqlite3.connect(backup)) as file:
        assert file.execute("PRAGMA user_version").fetchone() == (1,)


def test_a_checker_that_has_changed_moves_no_mark_until_regrade(old, results, monkeypatch):
    root, before = old[0].root, rows(results / "grades.csv")
    tighten(monkeypatch)
    assert "001 1a: stays 1, not 0" in run(root, "show", "q", "003").out
    assert "001 1a: stays 1, not 0" in (root / "backups/upgrade-q.txt").read_text()
    shutil.rmtree(root / "build")
    run(root, "grade", "q")
    assert rows(results / "grades.csv") == before
    assert "17.5/18 -> " in run(root, "regrade", "q", "--yes").out
    assert rows(results / "grades.csv")[0]["1a"] == "0"


def test_a_mark_that_differs_from_the_last_results_is_listed(old, results):
    table = results / "grades.csv"
    table.write_text(table.read_text().replace("17.5,18,1,", "16.5,18,0,"))
    assert "001: 1a 0 -> 1, score 16.5 -> 17.5" in run(old[0].root, "grade", "q").out


def test_it_is_said_when_there_are_no_results_to_compare_with(old):
    assert "No earlier results" in run(old[0].root, "grade", "q").out
