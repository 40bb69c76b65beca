"""Gradebook files of each LMS, filled. The scores are 4, 2, missing, excused and 0, out of 4."""

import io
from pathlib import Path

import openpyxl
import pytest

from quizgen.course.quizzes.quiz import Quiz, QuizFile
from quizgen.exchange.gradebooks.filling import fill
from quizgen.exchange.gradebooks.scores import QuizScores
from quizgen.model.errors import QuizgenError
from quizgen.model.late_rule import LateRule
from quizgen.model.marks import Sheet
from quizgen.model.student import Student
from quizgen.tables.table import table_bytes

CLASS = [
    (Student("001", "Sam Twin", "twin1@example.edu"), "graded", 4),
    (Student("002", "Sam Twin", "twin2@example.edu"), "graded", 2),
    (Student("003", "Zoë Absent", "zoe@example.edu"), "missing", None),
    (Student("004", "Ida Excused", "ida@example.edu"), "excused", None),
    (Student("005", "Ned Nought", "ned@example.edu"), "graded", 0),
]
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (51),Quiz 11 (52),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,4.00,10.00,(read only)
"Twin, Sam",1,002,twin2,A,{},7.50,75.00
"Twin, Sam",2,001,twin1,A,{},EX,
"Absent, Zoë",3,003,zoe,A,{},,
"Excused, Ida",4,004,ida,A,{},,
"Nought, Ned",5,005,ned,A,{},,
"Student, Test",9,,abcdef,A,,,
"""
MOODLE = """\ufeffIdentifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)
Participant 1,Sam Twin,twin2@example.edu,{},100.00,-
Participant 2,Sam Twin,twin1@example.edu,{},100.00,-
Participant 3,Zoë Absent,zoe@example.edu,{},100.00,-
Participant 4,Ida Excused,ida@example.edu,{},100.00,-
Participant 5,Ned Nought,ned@example.edu,{},100.00,-
"""
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t'
    '"Quiz 1 [Total Pts: up to 9 Score] |6"\t"Quiz 1 [Total Pts: 2 Score] |7"\r\n'
    '"Twin"\t"Sam"\t"twin2"\t""\t"9"\t"{}"\r\n'
    '"Twin"\t"Sam"\t"twin1"\t"001"\t""\t"{}"\r\n'
    '"Absent"\t"Zoë"\t"zoe"\t"003"\t""\t"{}"\r\n'
    '"Excused"\t"Ida"\t"ida"\t"004"\t""\t"{}"\r\n'
    '"Nought"\t"Ned"\t"ned"\t"005"\t""\t"{}"\r\n'
)
BRIGHTSPACE = """\
OrgDefinedId,Quiz 1 Points Grade <Numeric MaxPoints:3 Weight:5>,End-of-Line Indicator
#002,{},#
#001,{},#
#003,{},#
#004,{},#
#005,{},#
"""
EMPTY = [""] * 5


def scores(title="Quiz 1", zero=False):
    quiz = Quiz(Path("week.toml"), QuizFile(title=title), LateRule())
    return QuizScores(
        quiz,
        {s.id: Sheet(student=s, status=status, score=n, max_score=4) for s, status, n in CLASS},
        zero,
    )


def filled(text, *quizzes, column=None, named=True):
    result = fill(text.encode(), "in.csv", list(quizzes) or [scores()], column=column, named=named)
    return result.content.decode(), " ".join(result.notes)


@pytest.mark.parametrize(
    ("text", "encoding", "expected"),
    [
        (CANVAS, "utf-8", ["2", "4", "", "EX", "0"]),
        (CANVAS, "cp1252", ["2", "4", "", "EX", "0"]),
        (MOODLE, "utf-8", ["50", "100", "", "", "0"]),
        (BLACKBOARD, "utf-16", ["1", "2", "", "", "0"]),
        (BRIGHTSPACE, "utf-8", ["1.5", "3", "", "", "0"]),
    ],
)
def test_only_the_quiz_column_changes(text, encoding, expected):
    result = fill(text.format(*EMPTY).encode(encoding), "in", [scores()], column=None, named=True)
    assert result.content == text.format(*expected).encode(encoding)
    notes = " ".join(result.notes)
    assert ("scaled from 4" in notes) == ("exempt 004" in notes) == (text != CANVAS)
    assert "Test" not in notes


def test_no_grade_in_the_file_is_lost_to_a_blank_or_to_missing():
    before = CANVAS.format("1.00", "4.00", "3.00", "", "")
    for zero in (False, True):
        after, notes = filled(before, scores(zero=zero))
        assert after == CANVAS.format(2, 4, "3.00", "EX", 0)
        assert "for 002 (was 1.00)." in notes
        assert "kept the file's grade for 003" in notes
    assert filled(CANVAS.format(*EMPTY), scores(zero=True))[0] == CANVAS.format(2, 4, 0, "EX", 0)


def test_a_decimal_comma_is_followed():
    head = "Student;ID;SIS User ID;Section;Quiz 1 (5)\nPoints Possible;;;;3,00\n"
    assert filled(head + "Twin, Sam;7;002;A;\n")[0] == head + "Twin, Sam;7;002;A;1,5\n"


def test_canvas_gets_a_new_column_before_its_totals_and_only_once():
    after, notes = filled(CANVAS.format(*EMPTY), scores("Quiz 1.1"))
    lines = after.splitlines()
    assert lines[0].endswith("Quiz 11 (52),Quiz 1.1,Current Score")
    assert lines[2].endswith("10.00,4,(read only)")
    assert lines[3] == '"Twin, Sam",1,002,twin2,A,,7.50,2,75.00'
    assert "Added 'Quiz 1.1'" in notes
    assert filled(after, scores("Quiz 1.1"))[0] == after


def test_brightspace_keeps_its_last_column_last():
    lines = filled(BRIGHTSPACE.format(*EMPTY), scores("Exam"))[0].splitlines()
    assert lines[0].endswith(",Exam Points Grade <Numeric MaxPoints:4>,End-of-Line Indicator")
    assert lines[1] == "#002,,2,#"


def test_blackboard_cannot_get_a_new_column():
    before = BLACKBOARD.format(*EMPTY)
    with pytest.raises(QuizgenError, match="Create one in Blackboard"):
        filled(before, scores("Exam"))
    expected = BLACKBOARD.format(1, 2, "", "", 0)
    assert filled(before, scores("Exam"), column="quiz1")[0] == expected
    other = Quiz(Path("exam.toml"), QuizFile(title="Exam"), LateRule())
    after, notes = filled(before, scores(), QuizScores(other, {}, False), named=False)
    assert after == expected
    assert "no column for 'Exam'" in notes


def test_namesakes_without_identities_are_left_alone_and_reported():
    before = "Identifier,Full name,Maximum Grade,Grade\n" + "".join(
        f"Participant {n},{name},4,\n"
        for n, name in enumerate(["Sam Twin", "Ned Nought", "Al Ien"])
    )
    after, notes = filled(before)
    assert after == before.replace("Nought,4,", "Nought,4,0")
    assert "left alone: Sam Twin (row 2), Al Ien (row 4)" in notes
    assert "not in it: 001 (Sam Twin), 002 (Sam Twin), 003" in notes


@pytest.mark.parametrize(
    "row", ["001,Sam Twin,twin2@example.edu,", "777,Zoë Absent,,", "777,Other One,,twin1"]
)
def test_a_row_that_may_be_someone_else_gets_nothing(row):
    after, _ = filled(f"id,name,email,login\n5,Ned Nought,,\n{row}\n", scores(zero=True))
    assert after == f"id,name,email,login,Quiz 1\n5,Ned Nought,,,0\n{row},\n"


def test_a_workbook_gets_numbers():
    book = table_bytes([["id", "name"], ["002", "=Sam"]], xlsx=True)
    content = fill(book, "in.xlsx", [scores()], column=None, named=True).content
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert [(c.value, c.data_type) for c in sheet[2]] == [("002", "s"), ("=Sam", "s"), (2, "n")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CANVAS.replace("Quiz 11", "Quiz 1"), "Give one with --column"),
        (BLACKBOARD.replace("2 Score", "2 Percentage"), "primary display"),
        (MOODLE.replace("Maximum Grade", "Scale"), "on a scale"),
        ("id,name\n9,Al Ien\n", "none of its students"),
        ("a,b\n1,2\n", "who the students are"),
    ],
)
def test_files_that_cannot_be_filled(text, message):
    with pytest.raises(QuizgenError, match=message):
        filled(text.format(*EMPTY))


def test_a_worksheet_takes_one_quiz():
    with pytest.raises(QuizgenError, match="Name which"):
        filled(MOODLE.format(*EMPTY), scores(), scores("Exam"))
