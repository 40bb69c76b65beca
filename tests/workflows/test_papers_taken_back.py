"""Papers that an undo took back have no say, unless work shows one of their codes."""

import pytest

import quizgen
from quizgen.grading.decisions import actions
from quizgen.grading.state import quiz_state
from quizgen.workflows.building.build import Drawing, draw
from tests.courses import QUIZ, ROSTER, Classroom, rows

FIRST = '[[problem]]\nquestion = "Name a prime."\nkey = "2"\n'
STUDENTS = "001", "002", "003", "004"


def classroom(root, top=""):
    room = Classroom(root, top + QUIZ, ROSTER + "004,Di Invented,B\n")
    room.build()
    return room


def redraw_and_undo(room):
    """With another problem put in front. Returns the papers that were drawn."""
    text = (room.root / "quizzes/q.toml").read_text(encoding="utf-8")
    room.edit("quizzes/q.toml", "[[problem]]", FIRST + "[[problem]]")

    def redraw(state):
        draw(room.course, state.quiz, Drawing(redraw=True))
        return "Drawn."

    done = actions.act(quiz_state(room.course, "q"), actions.Request("redraw"), redraw)
    room.write("quizzes/q.toml", text)
    actions.undo(quiz_state(room.course, "q"), done.number, "undo")
    state = quiz_state(room.course, "q")
    return {state.papers[code].holder: state.papers[code] for code in state.history.recalled}


def test_the_report_and_the_pen_grid_are_as_before(tmp_path):
    room = classroom(tmp_path / "c")
    room.hand_in("001", room.keys("001"))

    def written(grid):
        quizgen.grade(room.course, "q")
        quizgen.review_export(room.course, "q", pen=True, out=grid)
        columns = [title for title in rows(grid)[0] if title[:1].isdigit()]
        return (room.output / "grades/report.html").read_text(encoding="utf-8"), columns

    before = written(tmp_path / "before.csv")
    redraw_and_undo(room)
    assert written(tmp_path / "after.csv") == before
    assert len(before[1]) == 3


def test_a_table_is_not_asked_for_their_parts(tmp_path):
    room = classroom(tmp_path / "c")
    redraw_and_undo(room)
    lines = [f"{who},1a,{room.keys(who)['1a']}\n{who},1b,\n{who},1c,\n" for who in STUDENTS]
    table = room.write("in.csv", "student_id,part,answer\n" + "".join(lines))
    sheets = quizgen.grade(room.course, "q", table).sheets
    assert [(sheet.status, sheet.score) for sheet in sheets] == [("graded", 1)] * 4


def test_a_letter_means_the_version_that_stands(tmp_path):
    room = classroom(tmp_path / "c", "versions = 2\n")
    paper = quiz_state(room.course, "q").paper_of(None, "A")
    redraw_and_undo(room)
    sheet = room.hand_in("001", {part.label: part.key for _, part in paper.parts()}, "A")
    assert (sheet.code, sheet.status, sheet.score) == (paper.code, "graded", 4)


@pytest.mark.parametrize("amended_before", [False, True])
def test_a_corrected_key_reaches_one_that_was_answered_after_all(tmp_path, amended_before):
    room, exercise = classroom(tmp_path / "c"), "problem_bank/own/sums.py"
    if amended_before:
        room.edit(exercise, "Add them.", "Take their total.")
        quizgen.amend(room.course, "q")
    paper = redraw_and_undo(room)["001"]
    total = sum(paper.variants[1].parameters.values())
    assert room.hand_in("001", {"2a": total + 1}, paper.code).score == 0
    room.edit(exercise, "Number(self.a + self.b,", "Number(self.a + self.b + 1,")
    quizgen.amend(room.course, "q")
    assert room.sheet("001").score == 1


def test_a_mark_by_pen_brings_one_back_for_as_long_as_it_stands(tmp_path):
    room = classroom(tmp_path / "c")
    code = redraw_and_undo(room)["001"].code
    quizgen.mark(room.course, "q", "001", "2b", 2, paper=code)
    assert (room.grades()["001"]["2b"], room.sheet("001").code) == ("2", code)
    assert code not in quiz_state(room.course, "q").history.recalled
    quizgen.mark(room.course, "q", "001", "2b", paper=code)
    assert code in quiz_state(room.course, "q").history.recalled
    assert room.sheet("001").status == "missing"
