"""Writing exercises from the command line, with a newcomer's slips."""

import pypdfium2
import pytest

from tests.courses import start

SUMS = "problem_bank/own/sums.py"
KINDS = """
from quizgen.checker import Answer, Result, register_kind

@register_kind
class Word(Answer):
    kind = "word"
    instructions = "One word."

    def judge(self, text):
        if text.lower() == self.key:
            return Result("correct", "equal", credit=1.0)
        return Result("incorrect", "different")
"""


def plotted(arguments):
    return f'solution="Add them.", figure=plot({arguments}, caption="", x="", y="")'


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Add them.", r"$\theta$", "raw string"),
        ("Add them.", r"$2 \times 3$", "raw string"),
        ("Add them.", r"$\nu + <<a>>$", "raw string"),
        ("Add them.", r"$\rho + <<a>>$", "raw string"),
        ("Add them.", "<<self.a>>", "without `self.`"),
        ("    @classmethod\n", "", "put @classmethod"),
        ('solution="Add them."', plotted('[(1, 2)], style="bar"'), '"stems" or "dots"'),
        ('solution="Add them."', plotted("[1, 2]"), "(x, y) pairs"),
    ],
)
def test_a_slip_is_named_with_its_mend(room, old, new, words):
    room.edit(SUMS, old, new)
    result = room.run("check", "own/sums")
    assert result.status == 1
    assert words in result.out
    assert f"  {SUMS}" in result.out


def test_line_breaks_and_tabs_that_are_meant_pass(room):
    room.edit(SUMS, "Add them.", r"Add $a$ and\n\textra $b$, or\nu, say.")
    assert room.run("preview", "own/sums").status == 0


@pytest.mark.parametrize("target", ["q", "quizzes/q.toml", "own", "own/"])
def test_check_takes_a_quiz_or_a_topic_by_name(room, target):
    assert room.run("check", target, "--draws", 1).out.startswith("ok    own/sums")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('key = "1"\nkind = "wrod"', "there is no kind 'wrod'"),
        ('result = "1"', "`result` is not a setting here. The settings are"),
    ],
)
def test_a_fault_in_a_written_question_names_its_place_once(room, line, words):
    room.write("quizzes/q.toml", f'[[problem]]\nquestion = "What?"\n{line}\n')
    assert room.run("preview", "q").err.startswith(f"Error: quizzes/q.toml: problem 1: {words}")


def test_a_question_with_no_python_can_use_the_course_s_own_kind(room):
    room.write("problem_bank/_kinds.py", KINDS)
    room.write("quizzes/q.toml", '[[problem]]\nquestion = "What?"\nkind = "word"\nkey = "pivot"\n')
    room.write("in.csv", "student_id,part,answer\n001,1a,Pivot\n002,1a,Pilot\n")
    # Each needs a process of its own, since a kind stays registered.
    for arguments in (["build", "q", "--only", "notebook"], ["grade", "q", "in.csv"]):
        assert start(room.root, *arguments).communicate()[1] == ""
    assert [float(room.grades()[student]["score"]) for student in ("001", "002")] == [1, 0]


def test_a_key_shows_what_a_mistake_earns(room):
    room.edit("quizzes/q.toml", '"own/sums"', '"own/sums"\npoints = 12')
    room.run("preview", "q")
    folder = room.root / "build/preview/q"
    with pypdfium2.PdfDocument(folder / "key-1.pdf") as key:
        assert "difference. (1.5 points)" in key[0].get_textpage().get_text_range()
    assert "difference. (1.5 points)" in (folder / "key-1.ipynb").read_text(encoding="utf-8")
