import openpyxl
import pytest

import quizgen
from tests.courses import QUIZ, rows

CANVAS = "Student,ID,SIS User ID,Section\nPoints Possible,,,\nA,7,001,\nB,8,002,\nC,9,003,\n"


@pytest.fixture
def term(built):
    """001 has 4/4 and 1/4; 002 has 0/4 and is then excused; 003 misses both."""
    built.hand_in("001", built.keys("001"))
    built.hand_in("002", {"1a": "1"})
    built.write("quizzes/r.toml", "weight = 3\n" + QUIZ.replace("Quiz", "Exam"))
    built.write("quizzes/s.toml", QUIZ.replace("Quiz", "Next week"))
    for name in "rs":
        quizgen.build(built.course, name, only=["notebook"])
    for part, score in (("1a", 1), ("1b", 0), ("1c", 0)):
        quizgen.mark(built.course, "r", "001", part, score)
    quizgen.excuse(built.course, "r", "002")
    return built


def table(room, *options):
    result = room.run("gradebook", "--out", "term.csv", *options)
    assert result.status == 0, result
    return [list(row.values())[3:] for row in rows(room.root / "term.csv")]


def test_the_term_table(term):
    assert table(term) == [
        ["4", "1", "", "43.75", "2", "0", "0", ""],
        ["0", "EX", "", "0", "1", "0", "0", ""],
        ["", "", "", "0", "2", "2", "0", ""],
    ]
    assert list(rows(term.root / "term.csv")[0])[4] == "Exam (out of 4, weight 3)"
    zeroed = table(term, "--missing", "zero", "--drop-lowest", 1)
    assert zeroed[0] == ["4", "1", "", "100", "1", "0", "0", "r"]
    assert zeroed[2][:6] == ["0", "0", "", "0", "1", "2"], "nobody has missed next week's"
    assert table(term, "--drop-lowest", 1, "--keep", "r")[0][3] == "25"


def test_into_fills_a_copy_with_the_quizzes_that_were_sat(term):
    source = term.write("canvas.csv", CANVAS)
    assert term.run("gradebook", "--into", source, "--out", "up.csv").status == 0
    assert source.read_text() == CANVAS
    assert (term.root / "up.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,Section,Quiz,Exam",
        "Points Possible,,,,4,4",
        "A,7,001,,4,1",
        "B,8,002,,0,EX",
        "C,9,003,,,",
    ]


@pytest.mark.parametrize(
    ("student", "skipped", "forced"), [("001", "review", "1"), ("999", "", "")]
)
def test_open_reviews_and_unmatched_work_stop_it_unless_forced(built, student, skipped, forced):
    quizgen.grade(
        built.course, "q", built.table(student, {"1a": "((", "1c": built.keys("001")["1c"]})
    )
    stopped = built.run("gradebook", "--out", "term.csv")
    assert stopped.status == 1
    assert "--force" in stopped.err
    assert not (built.root / "term.csv").exists()
    assert table(built, "--skip-open")[0][:2] == [skipped, ""]
    assert table(built, "--force")[0][0] == forced


def test_a_name_that_looks_like_a_formula_stays_text(room):
    room.edit("roster.csv", "Ann Example", "=1+1")
    room.build()
    for name in ("t.xlsx", "t.csv"):
        quizgen.gradebook(room.course, out=room.root / name)
    sheet = openpyxl.load_workbook(room.root / "t.xlsx").active
    assert [(c.value, c.data_type) for c in sheet[2][:2]] == [("001", "s"), ("=1+1", "s")]
    assert rows(room.root / "t.csv")[0]["name"] == "'=1+1"


@pytest.mark.parametrize("name", ["roster.csv", "records.sqlite"])
def test_the_course_is_never_overwritten(built, name):
    before = (built.root / name).read_bytes()
    assert "part of the course" in built.run("gradebook", "--out", name).err
    assert (built.root / name).read_bytes() == before


@pytest.mark.parametrize(("email", "percent"), [("ann@example.edu", "100"), ("x@example.edu", "0")])
def test_a_student_whose_id_changes_keeps_their_results(room, email, percent):
    room.write("roster.csv", "id,name,email\n001,Ann Example,ann@example.edu\n")
    room.build()
    room.hand_in("001", room.keys("001"))
    room.write("roster.csv", f"id,name,email\n777,Ann Example,{email}\n")
    term = rows(quizgen.gradebook(room.course, out=room.root / "term.csv").path)
    assert (term[0]["student_id"], term[0]["percent"]) == ("777", percent)
    assert len(term) == (1 if percent == "100" else 2)
