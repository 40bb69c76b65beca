"""Records of format 2 must open whole, and give their marks with no checker or exercise."""

import sqlite3
from contextlib import closing
from pathlib import Path

import quizgen
from quizgen.grading.marks import judging


def test_the_marks_rest_on_the_recorded_verdicts_alone(tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / "records.sqlite")) as file:
        file.executescript(Path(__file__).with_name("format2.sql").read_text(encoding="utf-8"))
    (tmp_path / "course.toml").write_text("")
    (tmp_path / "quizzes").mkdir()
    (tmp_path / "quizzes/q.toml").write_text("[[problem]]\nid = 'own/sums'\n")
    for name in ("against_key", "following_through", "against_accepted"):
        monkeypatch.delattr(judging, name)
    with quizgen.Course(tmp_path) as course:
        records = [quizgen.show(course, "q", student) for student in ("001", "002", "003")]
    assert [
        (r.sheet.status, r.sheet.score, [m.reason for m in r.sheet.marks]) for r in records
    ] == [
        ("graded", 2, ["equal", "equal", "equal"]),
        ("review", 2, ["different", "follow_through", "unknown_choice"]),
        ("graded", 1.75, ["accepted", "manual", "equal"]),
    ]
    rules = records[0].rules[-1].value
    assert (rules.late.due.isoformat(), rules.weight) == ("2026-09-14T17:00:00+02:00", 2)
