import pytest

import quizgen
from quizgen import QuizgenError
from tests.courses import PROOF, QUIZ

SOURCE = "problem_bank/own/sums.py"
RIGHT, WRONG = "Number(self.a + self.b,", "Number(self.a + self.b + 1,"


def scores(moves):
    return {move.after.student.id: (move.before.score, move.after.score) for move in moves}


@pytest.fixture
def miskeyed(room):
    """001 gave the true sum, and 002 matched the wrong key."""
    room.edit(SOURCE, RIGHT, WRONG)
    room.build()
    room.hand_in("001", {"1a": int(room.keys("001")["1a"]) - 1})
    room.hand_in("002", {"1a": room.keys("002")["1a"]})
    return room


def test_an_amendment_shows_its_moves_first_and_keeps_numbers_and_codes(miskeyed):
    before = miskeyed.paper("001")
    miskeyed.edit(SOURCE, WRONG, RIGHT)
    miskeyed.edit(SOURCE, "Double it.", "Double the sum.")
    expected = {"001": (0, 1), "002": (1, 0)}
    assert scores(quizgen.amend(miskeyed.course, "q", dry_run=True)) == expected
    assert (miskeyed.paper("001"), miskeyed.sheet("001").score) == (before, 0)
    assert not list(miskeyed.root.glob("backups/*-amend.sqlite"))

    assert scores(quizgen.amend(miskeyed.course, "q")) == expected
    after = miskeyed.paper("001")
    assert (after.code, after.variants[0].parameters) == (
        before.code,
        before.variants[0].parameters,
    )
    assert after.variants[0].items[2].options == before.variants[0].items[2].options
    assert miskeyed.grades()["001"]["score"] == "1"
    assert "Double the sum." in (miskeyed.output / "students/001.ipynb").read_text()
    assert len(list(miskeyed.root.glob("backups/*-amend.sqlite"))) == 1
    assert miskeyed.build().drawn == 0


def test_an_amendment_reaches_papers_from_before_a_redraw(room):
    room.edit(SOURCE, RIGHT, WRONG)
    room.build()
    room.hand_in("001", {"1a": int(room.keys("001")["1a"]) - 1}, room.paper("001").code)
    room.build(redraw=True)
    room.edit(SOURCE, WRONG, RIGHT)
    assert scores(quizgen.amend(room.course, "q")) == {"001": (0, 1)}


def test_an_amendment_leaves_papers_of_a_different_exercise_alone(built):
    built.hand_in("001", built.keys("001"), built.paper("001").code)
    built.edit(SOURCE, RIGHT, WRONG)
    built.build(redraw=True)
    built.edit(SOURCE, "Double it.", "Double that.")
    assert not quizgen.amend(built.course, "q")


def test_labels_keep_their_meaning_when_parts_and_problems_come_and_go(built):
    keys = built.keys("001")
    built.write(
        "quizzes/q.toml", PROOF + '[[problem]]\nid = "own/sums"\nparts = ["larger", "double"]'
    )
    quizgen.amend(built.course, "q")
    labels = [(part.label, part.name) for _, part in built.paper("001").parts()]
    assert labels == [("1b", "double"), ("1c", "larger"), ("2a", "answer")]
    sheet = built.hand_in("001", {**keys, "2a": ""})
    assert (sheet.status, sheet.score) == ("graded", 3)
    built.write("quizzes/q.toml", QUIZ)
    quizgen.amend(built.course, "q")
    assert built.hand_in("001", keys).score == 4


def test_an_amendment_cannot_change_the_numbers(built):
    built.edit(SOURCE, "    b: int\n", "    b: int\n    c: int\n")
    built.edit(SOURCE, "rng.integer(11, 99))", "rng.integer(11, 99), 0)")
    with pytest.raises(QuizgenError, match="--redraw"):
        quizgen.amend(built.course, "q")


def test_voiding_a_part(miskeyed):
    assert scores(quizgen.void(miskeyed.course, "q", "1a")) == {"001": (0, 0), "002": (1, 0)}
    assert {row["max_score"] for row in miskeyed.grades().values()} == {"3"}
    quizgen.void(miskeyed.course, "q", "sum", full_credit=True)
    assert [row["score"] for row in miskeyed.grades().values()] == ["1", "1", ""]
    assert scores(quizgen.void(miskeyed.course, "q", "1A", undo=True)) == {"001": (1, 0)}


def test_a_formula_is_accepted_on_every_paper(miskeyed):
    assert scores(quizgen.accept(miskeyed.course, "q", "1a", "a + b")) == {"001": (0, 1)}
    a, b = miskeyed.paper("003").variants[0].parameters.values()
    assert miskeyed.hand_in("003", {"1a": f"{a} + {b}"}).marks[0].reason == "accepted"
    assert len(quizgen.accept(miskeyed.course, "q", "1a", "a + b", undo=True)) == 2


def test_a_number_is_accepted_only_where_the_key_is_the_same(built):
    for student in ("001", "002"):
        built.hand_in(student, {"1a": "7"})
    with pytest.raises(QuizgenError, match="--student"):
        quizgen.accept(built.course, "q", "1a", "7")
    moves = quizgen.accept(built.course, "q", "1a", "7", student="001", credit=0.5)
    assert scores(moves) == {"001": (0, 0.5)}


def test_an_option_is_accepted_whatever_its_letter(built):
    letters = {}
    for student in ("001", "002", "003"):
        options = built.paper(student).variants[0].items[2].options
        letters[student] = next(option.letter for option in options if option.id == "neither")
        built.hand_in(student, {"1c": letters[student]})
    assert len(quizgen.accept(built.course, "q", "1c", letters["002"], student="002")) == 3


def test_unreadable_text_is_accepted_as_typed(built):
    built.hand_in("001", {"1a": "their sum!?"})
    quizgen.accept(built.course, "q", "1a", "their  sum!?", student="001")
    assert (built.sheet("001").status, built.sheet("001").score) == ("graded", 1)


def test_a_new_part_is_no_zero_for_work_that_is_graded_after_the_amendment(built):
    keys = built.keys("001")
    built.write("quizzes/q.toml", f'{QUIZ}[[problem]]\nid = "own/sums"\nparts = ["sum"]\n')
    quizgen.amend(built.course, "q")
    assert built.hand_in("001", keys).marks[-1].reason == "added_later"
    assert built.hand_in("002", built.keys("002") | {"2a": ""}).status == "graded"
