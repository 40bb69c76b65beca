"""What leaves the course: the term's percent, solutions, and grades in an LMS's file."""

import pypdfium2
import pytest

import quizgen
from tests.courses import QUIZ, Classroom, rows

CANVAS = "Student,ID,SIS User ID,Section,Quiz (5)\nPoints Possible,,,,4\nA,7,001,,{}\nB,8,002,,\n"


def two_quizzes(tmp_path, head=""):
    """Both have 4/4 on q. On r, 001 hands in nothing and 002 gets 1/4."""
    room = Classroom(tmp_path / "c")
    room.build()
    for student in ("001", "002"):
        room.hand_in(student, room.keys(student))
    room.write("quizzes/r.toml", head + QUIZ.replace("Quiz", "Next"))
    quizgen.build(room.course, "r", only=[])
    for part, score in (("1a", 1), ("1b", 0), ("1c", 0)):
        quizgen.mark(room.course, "r", "002", part, score)
    return room


def percents(room):
    table = rows(quizgen.gradebook(room.course, out=room.root / "term.csv").path)
    return [(row["Next (out of 4)"], row["percent"]) for row in table[:2]]


@pytest.mark.parametrize(
    ("head", "percent"), [("", "50"), ("due = 2020-01-01\n", "50"), ("due = 2999-01-01\n", "100")]
)
def test_missing_work_counts_as_zero_once_the_quiz_is_over(tmp_path, head, percent):
    assert percents(two_quizzes(tmp_path, head)) == [("", percent), ("1", "62.5")]


def test_an_extension_or_a_makeup_keeps_the_quiz_open_for_its_holder(tmp_path):
    room = two_quizzes(tmp_path)
    quizgen.extend(room.course, "r", "001", "2999-01-01")
    assert percents(room)[0] == ("", "100")
    quizgen.extend(room.course, "r", "001", "2020-01-01")
    assert percents(room)[0] == ("", "50")
    quizgen.makeup(room.course, "r", ["001"])
    assert percents(room)[0] == ("", "100")


def sat_by_one(tmp_path, head="versions = 1\n"):
    room = Classroom(tmp_path / "c", head + QUIZ)
    room.build()
    key = room.keys("001")["1a"]
    room.hand_in("001", {"1a": str(2 * int(key))})
    return room, key


def page(room):
    return (room.output / "grades/feedback/001.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("opening", "ending"),
    [
        (["extend", "q", "002", "2999-01-01"], ["extend", "q", "002", "2020-01-01"]),
        (["extend", "q", "002"], ["mark", "q", "002", "1a", "0"]),
        (["makeup", "q", "002"], ["excuse", "q", "002"]),
    ],
)
def test_solutions_wait_while_someone_can_still_sit(tmp_path, opening, ending):
    room, key = sat_by_one(tmp_path)
    released = page(room)
    assert all(words in released for words in (key, "Add them.", "Verdict"))
    assert room.run(*opening).status == 0
    assert not any(words in page(room) for words in (f">{key}<", "Add them.", "Verdict"))
    assert "0 / 4" in page(room)
    assert room.run(*ending).status == 0
    assert page(room) == released


def test_an_excused_student_can_still_sit_a_later_makeup(tmp_path):
    room, _ = sat_by_one(tmp_path)
    quizgen.excuse(room.course, "q", "002")
    quizgen.makeup(room.course, "q", ["002"])
    assert "Add them." not in page(room)


def test_no_pdf_has_solutions_before_the_due_time(tmp_path):
    room, key = sat_by_one(tmp_path, "due = 2999-01-01\n")

    def text():
        run = room.run("feedback", "q")
        pdf = pypdfium2.PdfDocument((room.output / "grades/feedback/001.pdf").read_bytes())
        return run.out, " ".join(each.get_textpage().get_text_range() for each in pdf).split()

    said, words = text()
    assert ("not due until 2999-01-01" in said, key in words, "Add" in words) == (
        True,
        False,
        False,
    )
    room.edit("quizzes/q.toml", "2999", "2020")
    assert {key, "Add"} <= set(text()[1])


@pytest.mark.parametrize(
    ("theirs", "options", "typed", "written"),
    [
        ("3", [], "", False),
        ("3", [], "y\n", True),
        ("3", ["--yes"], "", True),
        ("EX", [], "", False),
        ("4.00", [], "", True),
        ("", [], "", True),
    ],
)
def test_replacing_a_different_grade_asks_first(built, theirs, options, typed, written):
    built.hand_in("001", built.keys("001"))
    source = built.write("canvas.csv", CANVAS.format(theirs))
    run = built.run("gradebook", "--into", source, "--out", "up.csv", *options, typed=typed)
    assert (run.status, (built.root / "up.csv").exists()) == (int(not written), written)
    if written:
        assert rows(built.root / "up.csv")[1]["Quiz (5)"] == "4"
    else:
        assert f"001 Ann Example, {theirs} -> 4" in run.out
