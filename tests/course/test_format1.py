"""Records that the first release wrote must open whole, with no exercise to hand."""

import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

import quizgen
from quizgen.course import records
from quizgen.exchange.mail.letters import DELIVERIES
from quizgen.exchange.review.marks import REVIEW_ITEMS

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
