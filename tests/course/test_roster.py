from pathlib import Path

import pytest

from quizgen.course.students.roster import read_roster
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student

SAMPLES = Path(__file__).with_name("rosters")
WORKSHEET = SAMPLES / "moodle_grading_worksheet.csv"
CANVAS = SAMPLES / "canvas_gradebook.csv"
CLASS = {
    "0012345": "Zoë Exámple-Núñez",
    "0000042": "Seán O'Fictional",
    "0700100": "示例 测试",
    "0098761": "Sam Placeholder",
    "0098762": "Sam Placeholder",
    "1000006": "Łucja van der Dummy",
}


def roster(folder, *texts):
    paths = [folder / f"roster{number}.csv" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, "utf-8")
    return read_roster(*paths)


@pytest.mark.parametrize("path", sorted({*SAMPLES.iterdir()} - {WORKSHEET}), ids=lambda p: p.name)
def test_every_export_gives_the_same_class(path):
    assert {student.id: student.name for student in read_roster(path)} == CLASS


@pytest.mark.parametrize("other", [CANVAS, SAMPLES / "plain.csv"])
def test_a_worksheet_adds_participant_numbers(other):
    students = {student.id: student for student in read_roster(WORKSHEET, other)}
    assert students.keys() == CLASS.keys()
    assert students["0098762"].participants == ("88005",)


def test_identities_are_merged():
    assert read_roster(SAMPLES / "plain.csv", CANVAS)[0] == Student(
        id="0012345",
        name="Zoë Exámple-Núñez",
        email="zexample@example.edu",
        section="STAT 000-A",
        login="zexample",
        lms_id="7001",
        sort_name="Exámple-Núñez, Zoë",
    )


def test_namesakes_are_never_merged(tmp_path):
    plain = "id,name\n" + "\n".join(map(",".join, CLASS.items()))
    for text in (plain, plain.replace("0098762,Sam Placeholder", "")):
        students = roster(tmp_path, text, WORKSHEET.read_text("utf-8"))
        assert all(bool(s.participants) == (s.name != "Sam Placeholder") for s in students)


def test_a_further_file_adds_students_and_mends_lost_zeros(tmp_path):
    students = roster(tmp_path, "id,name\n7,A\nab,B", "id,name,email\n007,A,a@x.edu\nAB,B,\n9,C,")
    assert [(s.id, s.email) for s in students] == [("7", "a@x.edu"), ("ab", ""), ("9", "")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("STAT 000\n\nID,Name\n 1,A B\n\nID,Name\n2,C\n2 students", [("1", "A B"), ("2", "C")]),
        ("id,name\n1,Test Student", [("1", "Test Student")]),
        ("```\nid,name\n1\0,A\0B\n---", [("1", "A B")]),
        ("id\n1\n2", [("1", "1"), ("2", "2")]),
        ("Matrikelnummer;Name;Vorname\n1;B;A", [("1", "A B")]),
        ("First name,Last name,Email address,Groups\nA,B,a@x.edu,", [("a@x.edu", "A B")]),
        ('Student,ID,SIS Login ID,Section\n"B, A",7,ab,\n"Student, Test",8,f0,', [("ab", "A B")]),
        ("Name,Username,Student ID,Last Access\nA,a,,\nP,p_previewuser,,", [("a", "A")]),
    ],
)
def test_as_people_keep_them(tmp_path, text, expected):
    assert [(student.id, student.name) for student in roster(tmp_path, text)] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,A\n2,B\n1,C", "row 4: duplicate id 1, already in row 2"),
        ("id,name\nab,A\nAB,B", "row 3: duplicate id AB"),
        ("Nr,Wer\n1,A", "row 1: .*'Nr', 'Wer'.*\n  id,name,email,section"),
        ("Kennung,Name,Email\n1,A,a@x.edu", "row 1: cannot tell"),
        ("id,name\n1,A\n,B", "row 3: B has no id"),
        ("id,name\n1,Doe, Jane", "row 2: there are more cells"),
        ("id,name\n1.23457E+11,A", "row 2: a spreadsheet turned"),
        ("id,name\n", "no students"),
        (WORKSHEET.read_text("utf-8"), "worksheet has no student ids"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(QuizgenError, match=f"roster0.csv.*{message}"):
        roster(tmp_path, text)


def test_a_missing_file(tmp_path):
    with pytest.raises(QuizgenError, match=r"roster\.csv: No such file"):
        read_roster(tmp_path / "roster.csv")
