import re

import pypdfium2

import quizgen
from tests.courses import PROOF, QUIZ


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
    assert (booklet.exercises, len(booklet.notes)) == (1, 1)
    assert "a booklet holds" in room.run("practice", "q", "--draws", 1000).err
