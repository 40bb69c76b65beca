"""A mark rests on the records alone: no upgrade, computer or edit moves one unseen."""

import shutil
import time

import pytest

import quizgen
from quizgen.grading.marks import judging
from tests.courses import QUIZ, Classroom, rows, tighten

LATE = f"due = 2020-03-07 17:00:00\nlate_penalty = 0.5\n{QUIZ}"


def afresh(room):
    """As on another computer, with nothing but the records."""
    room.course.close()
    shutil.rmtree(room.root / "build")
    room.course = quizgen.Course(room.root)
    run = room.run("grade", "q")
    assert run.status == 0, run
    return room.grades()["001"]["score"]


def sent_at(room, when):
    keys = room.keys("001")
    text = f"Timestamp,student_id,{','.join(keys)}\n{when},001,{','.join(keys.values())}\n"
    quizgen.grade(room.course, "q", room.write("in/form.csv", text))
    return room.sheet("001").score


def in_zone(tmp_path, quiz, zone="America/New_York"):
    room = Classroom(tmp_path / "c", quiz)
    room.edit("course.toml", f'"{room.course.settings.timezone}"', f'"{zone}"')
    room.course.close()
    room.course = quizgen.Course(room.root)
    room.build()
    return room


@pytest.fixture
def move_computer(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("TZ cannot be changed here")

    def move(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    yield move
    monkeypatch.undo()
    time.tzset()


def test_an_upgrade_moves_nothing_until_regrade_is_agreed_to(built, monkeypatch):
    built.hand_in("001", built.keys("001"))
    quizgen.mark(built.course, "q", "001", "1c", 0.5)
    tighten(monkeypatch)
    assert afresh(built) == "3.5"
    assert "3.5/4 -> " in built.run("regrade", "q").out
    assert afresh(built) == "3.5"
    assert built.run("regrade", "q", "--yes", "--marker", "Ms T").status == 0
    marks = {mark.label: mark.score for mark in built.sheet("001").marks}
    assert (marks["1a"], marks["1c"]) == (0, 0.5)
    assert "Regrading: marker Ms T" in built.run("show", "q", "001").out
    score = built.grades()["001"]["score"]
    monkeypatch.undo()
    assert afresh(built) == score


def test_a_correction_asks_the_checker_only_about_what_it_touches(built, monkeypatch):
    built.hand_in("001", built.keys("001") | {"1c": "A"})
    asked, against_key = [], judging.against_key
    monkeypatch.setattr(
        judging,
        "against_key",
        lambda part, text: asked.append(part.name) or against_key(part, text),
    )
    afresh(built)
    quizgen.mark(built.course, "q", "001", "1a", 0.5)
    quizgen.void(built.course, "q", "1b")
    quizgen.accept(built.course, "q", "1a", "a*b")
    assert asked == []
    built.edit("problem_bank/own/sums.py", 'key="first"', 'key="second"')
    quizgen.amend(built.course, "q")
    assert asked == ["larger"]


def test_verdicts_of_a_rehearsal_are_recorded_when_it_is_done_for_real(built, monkeypatch):
    built.hand_in("001", built.keys("001"))
    quizgen.regrade(built.course, "q", dry_run=True)
    quizgen.regrade(built.course, "q")
    tighten(monkeypatch)
    assert afresh(built) == "4"


def test_remembered_sheets_do_not_stand_in_for_verdicts_that_a_backup_lacks(built, monkeypatch):
    table, records = built.table("001", built.keys("001")), built.root / "records.sqlite"
    built.course.close()
    before = {path: path.read_bytes() for path in built.root.iterdir() if path.is_file()}
    assert built.run("grade", "q", table).status == 0
    shutil.rmtree(built.root / "backups", ignore_errors=True)
    for path, content in before.items():
        path.write_bytes(content)
    assert records in before
    assert built.run("grade", "q", table).status == 0
    tighten(monkeypatch)
    assert afresh(built) == "4"


@pytest.mark.parametrize("named", [True, False])
def test_another_computers_zone_moves_no_mark(tmp_path, move_computer, named):
    move_computer("Asia/Tokyo")
    room = Classroom(tmp_path / "c", LATE)
    assert room.course.settings.timezone == "Asia/Tokyo"
    if not named:
        room.write("course.toml", (room.root / "course.toml").read_text().replace("timezone", "#"))
        room.course = quizgen.Course(room.root)
    room.build()
    assert sent_at(room, "2020-03-07 12:00:00 GMT+0") == 2
    move_computer("America/Los_Angeles")
    assert afresh(room) == "2"


@pytest.mark.parametrize(
    ("sent", "score"),
    [("03-07 17:00", 4), ("03-07 17:01", 3), ("03-08 17:00", 3), ("03-08 17:30", 2)],
)
def test_a_day_late_is_a_day_on_the_courses_clocks(tmp_path, sent, score):
    """New York's clocks went forward on 8 March 2020."""
    room = in_zone(tmp_path, f"due = 2020-03-07 17:00:00\nlate_penalty_per_day = 0.25\n{QUIZ}")
    assert sent_at(room, f"2020-{sent}:00") == score


@pytest.mark.parametrize("command", [["grade", "q"], ["gradebook", "--out", "t.csv"]])
@pytest.mark.parametrize(
    ("file", "old", "new", "score"),
    [
        ("quizzes/q.toml", "03-07", "03-09", "4"),
        ("quizzes/q.toml", "0.5", "0.25", "3"),
        ("course.toml", "America/New_York", "america/los angeles", "4"),
    ],
)
def test_an_edited_rule_is_shown_with_its_moves_and_recorded(
    tmp_path, command, file, old, new, score
):
    room = in_zone(tmp_path, LATE)
    assert sent_at(room, "2020-03-07 23:00:00 GMT+0") == 2
    room.edit(file, old, new)
    waiting = room.run("show", "q", "001").out
    assert ("2/4" in waiting, "rules were edited" in waiting) == (True, True)
    trial = room.run("grade", "q", "--dry-run").out
    assert "rules would change" in trial and f"2/4 -> {score}/4" in trial
    assert f"2/4 -> {score}/4" in room.run(*command).out
    assert room.grades()["001"]["score"] == score
    assert "Rules edited by" in room.run("show", "q", "001").out
    assert "->" not in room.run(*command).out


def test_an_unknown_zone_is_refused(built):
    built.edit("course.toml", 'timezone = "', 'timezone = "Mars/')
    assert "America/New_York" in built.run("grade", "q").err


def test_a_renamed_quiz_keeps_its_column_and_its_weight(tmp_path):
    room = Classroom(tmp_path / "c", f"weight = 3\n{QUIZ}")
    room.build()
    room.hand_in("001", room.keys("001"))
    (room.root / "quizzes/q.toml").rename(room.root / "quizzes/first.toml")
    path = quizgen.gradebook(room.course, out=tmp_path / "t.csv").path
    assert rows(path)[0]["Quiz (out of 4, weight 3)"] == "4"


def test_restoring_older_records_lists_the_marks_that_move_and_keeps_the_results(built, tmp_path):
    built.hand_in("001", built.keys("001"))
    copy = shutil.copy(built.root / "records.sqlite", tmp_path)
    quizgen.mark(built.course, "q", "001", "1a", 0.5)
    assert "001: 1a 0.5 -> 1" in built.run("restore", copy).out
    (kept,) = built.root.glob("backups/results-*/q/grades.csv")
    assert (rows(kept)[0]["score"], built.grades()["001"]["score"]) == ("3.5", "4")
