import re

import pypdfium2
import pytest

import quizgen
from tests.courses import EXERCISE, PROOF, QUIZ, ROSTER


def text_of(path):
    pages = pypdfium2.PdfDocument(path.read_bytes())
    return " ".join(page.get_textpage().get_text_range() for page in pages)


def test_a_feedback_pdf_does_not_outlive_its_marks(built):
    assert "nobody has marks" in built.run("feedback", "q").err
    for student in ("001", "002"):
        built.hand_in(student, built.keys(student))
    first, second = quizgen.feedback(built.course, "q")
    assert (first.name, second.name) == ("001.pdf", "002.pdf")
    assert "4 / 4" in text_of(first)
    quizgen.mark(built.course, "q", "001", "1b", 0.5)
    assert (first.exists(), second.exists()) == (False, True)
    quizgen.excuse(built.course, "q", "002")
    assert quizgen.feedback(built.course, "q") == [first]
    assert "2.5 / 4" in text_of(first)
    assert not second.exists()


def test_a_booklet_has_other_numbers_and_its_solutions_at_the_back(built):
    state = built.course.records.state("q")
    assert built.run("practice", "own", "own/sums", "--draws", 2, "--out", "p.pdf").status == 0
    questions, solutions = text_of(built.root / "p.pdf").split("Solutions", 1)
    assert (questions.count("Double it"), questions.count("Add them")) == (2, 0)
    assert solutions.count("Add them") == 2
    shown = re.findall(r"Let𝑎=(\d+)and𝑏=(\d+)", "".join(questions.split()))
    practised = {(int(a), int(b)) for a, b in shown}
    papers = [built.paper(student) for student in ("001", "002", "003")]
    issued = {tuple(paper.variants[0].parameters.values()) for paper in papers}
    assert (len(practised), len(issued), len(practised | issued)) == (2, 3, 5)
    assert all(str(a + b) in "".join(solutions.split()) for a, b in practised)
    other = quizgen.practice(built.course, "own", draws=2, seed=3).path
    assert text_of(other).split("Solutions")[0] != questions
    assert built.course.records.state("q") == state


def test_a_booklet_leaves_out_a_quizs_fixed_questions(room):
    room.write("quizzes/q.toml", QUIZ + PROOF)
    booklet = quizgen.practice(room.course, "quizzes/q.toml")
    assert "Prove it" not in text_of(booklet.path)
    assert booklet.exercises == 1
    assert booklet.notes[0].endswith("Two numbers (larger).")
    assert "a booklet holds" in room.run("practice", "q", "--draws", 1000).err


FEW = EXERCISE.replace("integer(1000, 9000), rng.integer(11, 99)", "integer(101, 105), 11")
FORMULA = """# A formula

```python draw
n = rng.integer(3, 900)
```

Let $n = <<n>>$.

## count
Double $n$.

- number: `2*n`

## slope
Differentiate $x^3$.

- expression: `3*x^2`
- vars: x real
"""


def numbers_in(booklet):
    return {int(a) for a in re.findall(r"Let𝑎=(\d+)", "".join(text_of(booklet.path).split()))}


def taken(room):
    return {paper.variants[0].parameters["a"] for paper in room.course.records.papers("q").values()}


@pytest.mark.parametrize("top", ["", "versions = 3\n", 'answers = "choices"\n'])
@pytest.mark.parametrize("built_first", [True, False])
def test_a_booklet_has_no_students_numbers_until_the_quiz_is_over(room, top, built_first):
    room.write("problem_bank/own/sums.py", FEW)
    room.write("quizzes/q.toml", f"due = 2999-01-01\n{top}{QUIZ}")
    room.course.records.secret = b"one"
    if built_first:
        room.build()
    practised = numbers_in(quizgen.practice(room.course, "own", draws=12))
    room.build()
    assert practised == {101, 102, 103, 104, 105} - taken(room)
    room.edit("quizzes/q.toml", "2999", "2020")
    assert numbers_in(quizgen.practice(room.course, "own", draws=12)) & taken(room)


def test_an_exercise_whose_every_draw_is_in_use_makes_no_booklet(room):
    room.write("problem_bank/own/sums.py", FEW.replace("105", "101"))
    room.build()
    with pytest.raises(quizgen.QuizgenError, match="a key of q, which is not over: Two numbers"):
        quizgen.practice(room.course, "own")


@pytest.mark.parametrize("top", ["", 'answers = "choices"\n'])
@pytest.mark.parametrize("target", ["own/formula", "q"])
def test_a_booklet_leaves_out_a_key_that_is_the_same_for_everyone(room, top, target):
    room.write("problem_bank/own/formula.md", FORMULA)
    room.write("quizzes/q.toml", top + QUIZ.replace("sums", "formula"))
    room.build()
    text = text_of(quizgen.practice(room.course, target).path)
    assert ("Double" in text, "Differentiate" in text) == (True, False)


def test_a_makeup_has_numbers_that_nobody_has_had(room):
    room.write("problem_bank/own/sums.py", FEW)
    room.write("roster.csv", ROSTER.partition("002")[0])
    room.course.records.secret = b"one"
    room.build()
    for _ in range(4):
        quizgen.makeup(room.course, "q", ["001"])
    assert taken(room) == {101, 102, 103, 104, 105}


def test_feedback_has_no_solutions_before_their_release(room):
    room.write("quizzes/q.toml", f"due = 2020-01-01\n{QUIZ}[online]\nrelease = 2999-01-01\n")
    room.build()
    room.hand_in("001", {"1a": "1"})
    assert "Add them" not in text_of(*quizgen.feedback(room.course, "q"))
    room.edit("quizzes/q.toml", "2999", "2021")
    assert "Add them" in text_of(*quizgen.feedback(room.course, "q"))
