"""A table to fill in, from an exercise to its marks, on paper and typed."""

import json

import pytest

import quizgen
from quizgen.model.shown import shown
from quizgen.render.notebook.kernel import answer
from tests.courses import Classroom
from tests.sittings import ANN, BOB, CY, Sitting

EXERCISE = r'''
from dataclasses import dataclass
from quizgen import *


@dataclass(frozen=True)
class Anova(Problem):
    """An analysis of variance."""

    ss: int
    mean: int

    @classmethod
    def draw(cls, rng):
        return cls(30, rng.integer(20, 40))

    question = "Three groups of five plots each were compared."

    def parts(self):
        yield Part(
            "table",
            prompt="Complete the table.",
            answer=Table([
                ["Source", "df", "SS", "MS", "$F$"],
                ["Between", Blank(2), "<<ss>>", Blank(f"{self.ss}/A"), Blank("B/D")],
                [r"Within, $|e|^2$", 12, 40, Blank("40/12"), ""],
            ]),
            mistakes=[Mistake({"A": 3}, "Take one from the number of groups.")],
            points=4,
        )
        yield Part(
            "ci",
            prompt="Give a 95% interval for the first mean, which was estimated as <<mean>>.",
            answer=Interval(f"{self.mean} ± 2.179*sqrt(2/3)"),
            follow=FollowThrough(f"{self.mean} ± 2.179*sqrt(v/5)", bind={"v": "table[D]"}),
        )

    def audit(self, rng):
        return {"table": [2, 15, 4.5, 10 / 3], "ci": [self.mean + k * 1.77914605 for k in (-1, 1)]}
'''
INLINE = """title = "Quiz"
[[problem]]
question = "Complete the pmf."
kind = "table"
key = '''
| x | 0 | 1 |
|---|---|---|
| p(x) | [[1/4]] | [[1 - A]] |
'''
"""


class Anova(Sitting):
    def build(self, **options):
        self.write("problem_bank/own/anova.py", EXERCISE)
        return super().build(only=["pdf", "notebook"])


@pytest.fixture
def room(tmp_path):
    room = Anova(tmp_path, quiz='title = "Quiz"\n[[problem]]\nid = "own/anova"\n')
    yield room
    room.course.close()


def test_typed_tables_earn_credit_by_cell(room):
    assert room.run("check", "own/anova").status == 0
    mean = room.paper(ANN).variants[0].parameters["mean"]
    sheet = room.hand_in(ANN, {"1a": "A = 3, B = 10, C = 2, D = 5", "1b": f"{mean} ± 2.179"})
    assert [mark.score for mark in sheet.marks] == [2, 1]
    assert sheet.marks[0].advice == "Take one from the number of groups."

    (_, part), _ = shown(room.paper(BOB)).parts()
    assert part.lead_in == "Complete the table."
    assert [cell.text for cell in part.table[1]] == ["Between", "A", "30", "B", "C"]
    assert "40/12" not in repr(part)
    filled = part.prompt.removeprefix(part.lead_in)
    for value in ("2", "15", "4.5", "3.33"):
        filled = filled.replace("?", value, 1)
    notebook = json.loads((room.output / f"students/{BOB}.ipynb").read_text(encoding="utf-8"))
    cell = next(c for c in notebook["cells"] if "".join(c["source"]).startswith("Answer 1a:"))
    cell["source"].append(filled)
    quizgen.grade(room.course, "q", room.write("in/bob.ipynb", json.dumps(notebook)))
    assert room.marks(BOB)["1a"].score == 4


def test_writing_in_the_table_is_seen_on_a_scan_and_its_print_is_not(room):
    (written,), (empty,) = (room.copy(each, file=f"students/{each}.pdf") for each in (ANN, CY))
    box = room.region(ANN, "1a")
    written.words(box.x + 0.27 * box.w, box.y + 0.45 * box.h, 2)
    room.scan_in(written.page, empty.page)
    assert room.readings(ANN) == ["handwritten", "blank"]
    assert room.readings(CY) == ["blank", "blank"]


def test_a_quiz_file_asks_for_a_table_and_a_form_answers_it(tmp_path, capsys):
    room = Classroom(tmp_path, quiz=INLINE)
    room.build()
    answer("1a", {"A": 0.25, "B": 0.5})
    printed = capsys.readouterr().out.removeprefix("Answer 1a:").strip()
    form = f'student_id,1a\n001,"A = 1/4\nB = 3/4"\n002,{printed}\n'
    quizgen.grade(room.course, "q", room.write("in/form.csv", form))
    assert [room.sheet(each).marks[0].score for each in ("001", "002")] == [1, 0.5]
    room.course.close()
