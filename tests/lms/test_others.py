"""Canvas, Blackboard and Brightspace, by made-up files in their formats."""

import zipfile

import pytest

import quizgen
from quizgen.course.students.roster import read_roster
from tests.courses import QUIZ, Classroom
from tests.exchange.test_filling import BLACKBOARD, BRIGHTSPACE, CANVAS, EMPTY, filled, scores
from tests.lms.test_moodle import LATE

ROSTER = """Student,ID,SIS User ID,Section
"शर्मा, अदा",7001,001,A
"Example, Ada",7002,002,A
"Sample, Bob",7003,003,A
"Madeup, Cy",7004,004,A
"""
REPORT = """Student Name,Student ID,Course Name,Assignment Name,Due Date,Submitted Date
अदा शर्मा,7001,Statistics,Quiz,"Dec 31, 2026 at 2:00:00 PM","Jan 1, 2027 at 3:10:00 PM"
अदा शर्मा,7001,Statistics,Quiz 2,"Jan 7, 2027 at 2:00:00 PM","Jan 9, 2027 at 3:10:00 PM"
"""


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path / "course", LATE + QUIZ, ROSTER)
    room.build()
    return room


def upload(room, student, name):
    text = "\n".join(f"Answer {label}: {key}" for label, key in room.keys(student).items())
    quizgen.grade(room.course, "q", room.write(f"in/{name}", text))
    return room.sheet(student)


def test_canvas_says_late_and_its_report_says_how_late(room):
    sheet = upload(room, "001", "शर्माअदा_LATE_7001_990011_quiz.txt")
    assert [doubt.reason for doubt in sheet.doubts] == ["late_by_unknown"]
    quizgen.grade(room.course, "q", room.write("late.csv", REPORT))
    assert (room.sheet("001").status, room.sheet("001").score) == ("graded", 2)
    with pytest.raises(quizgen.QuizgenError, match="no work for an assignment called 'Quiz'"):
        quizgen.grade(room.course, "q", room.write("late.csv", REPORT.replace("Quiz", "Test")))


def test_canvas_takes_feedback_by_user_and_attachment(room):
    upload(room, "002", "exampleada_7002_990012_my_1_quiz.txt")
    upload(room, "003", "samplebob_7003_text.html")
    assert upload(room, "004", "madeup_cy7004_question_881_990014_quiz.txt").score == 4
    made = quizgen.feedback_zip(room.course, "q", "canvas")
    assert zipfile.ZipFile(made.path).namelist() == ["adaexample_7002_990012_feedback-q.pdf"]
    assert [student.id for student, _ in made.left_out] == ["001", "003", "004"]


@pytest.mark.parametrize(
    ("time", "result"),
    [
        ("31 December, 2026 2126", ("graded", 3)),
        ("31 December, 2026 926", ("graded", 4)),
        ("Dec 31, 2026 926 PM", ("graded", 3)),
        ("31 décembre 2026 21h26", ("graded", 3)),
        ("31 Smarch, 2026 2126", ("review", 4)),
    ],
)
def test_brightspace_times(room, time, result):
    sheet = upload(room, "002", f"1001-22 - Ada Example - {time}/a.txt")
    assert (sheet.status, sheet.score) == result


@pytest.mark.parametrize("worth", ["1,000", "1 000", "1,000.00", "1.000,00"])
def test_a_thousand_points(worth):
    text = BLACKBOARD.replace("Pts: 2", f"Pts: {worth}")
    assert filled(text.format(*EMPTY))[0] == text.format(500, 1000, "", "", 0)


@pytest.mark.parametrize(
    "text",
    [
        BLACKBOARD.replace("Pts: 2", "Pts: 1.000"),
        BRIGHTSPACE.replace(" <Numeric MaxPoints:3 Weight:5>", ""),
        CANVAS.replace("4.00", ""),
        "id,name,Quiz 1\n001,Sam Twin,\n",
    ],
)
def test_an_unknown_maximum_is_asked_for(text):
    with pytest.raises(quizgen.QuizgenError, match="--out-of"):
        filled(text.format(*EMPTY))


def test_a_title_may_state_the_maximum():
    assert filled("id,name,Quiz 1 (out of 10)\n002,Sam Twin,\n")[0].endswith("Twin,5\n")


def test_titles_that_canvas_would_misread():
    after, _ = filled(CANVAS.format(*EMPTY), scores("Midterm (2026)"))
    assert ",Midterm 2026,Current Score" in after
    assert filled(after, scores("Midterm (2026)"))[0] == after
    with pytest.raises(quizgen.QuizgenError, match="Create one in Canvas"):
        filled(CANVAS.format(*EMPTY), scores("Final"))


def test_a_cell_that_canvas_would_discard():
    after, notes = filled(CANVAS.format("N/A", "", "", "", ""))
    assert after == CANVAS.format("N/A", 4, "", "EX", 0)
    assert "not assigned it to 002" in notes


@pytest.mark.parametrize(
    ("text", "student"),
    [
        ("Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen\nAda,Example,,a@x.edu,", "a@x.edu"),
        ("Last Name,First Name,Username,Quiz [Total Pts: 9 Score] |6\nExample,Ada,ada,", "ada"),
    ],
)
def test_exports_without_ids(tmp_path, text, student):
    (tmp_path / "r.csv").write_text(text)
    assert [(s.id, s.name) for s in read_roster(tmp_path / "r.csv")] == [(student, "Ada Example")]


@pytest.mark.parametrize(
    ("rows", "status"),
    [
        ("", "graded"),
        ("003,1b,7", "graded"),
        ("002,1d,7", "review"),
        ("002,,7", "review"),
        ("002,1a,7", "review"),
        ("0O2,1b,7", "review"),
        ("002;1b;7", "review"),
        ("002,1a,5,and 1b is 7", "review"),
        ("001,1a,5\n003,1a,5\n004,1a,5", "review"),
    ],
)
def test_a_part_with_no_row_is_a_zero_only_if_nothing_could_answer_it(room, rows, status):
    table = room.write("a.csv", f"student_id,part,answer,comment\n002,1a,5\n002,1c,A\n{rows}\n")
    quizgen.grade(room.course, "q", table, yes=True)
    sheet = room.sheet("002")
    assert sheet.status == status
    assert bool(sheet.doubts or sheet.marks[1].open) == (status == "review")
