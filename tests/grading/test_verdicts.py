import pytest

import quizgen
from quizgen import QuizgenError
from tests.courses import PROOF, QUIZ


def test_a_named_mistake_earns_its_credit_and_is_followed_through(built):
    a, b = built.paper("001").variants[0].parameters.values()
    sheet = built.hand_in("001", {"1a": a - b, "1b": 2 * (a - b)})
    assert [(m.score, m.reason) for m in sheet.marks] == [
        (0.5, "mistake"),
        (2, "follow_through"),
        (0, "blank"),
    ]
    assert sheet.marks[0].advice == "That is the difference."
    assert sheet.status == "graded"


def test_zeros_do_not_follow_through(built):
    assert built.hand_in("001", {"1a": 0, "1b": 0}).score == 0


def test_an_unreadable_answer_is_open_until_it_is_retyped(built):
    keys = built.keys("001")
    sheet = built.hand_in("001", {**keys, "1a": f"({keys['1a']}"})
    assert (sheet.status, sheet.marks[0].score, sheet.score) == ("review", None, 3)
    assert built.grades()["001"]["1a"] == ""
    quizgen.mark(built.course, "q", "001", "1a", retype=keys["1a"])
    assert built.grades()["001"]["score"] == "4"
    assert built.sheet("001").marks[0].answer == f"({keys['1a']}"


def test_a_rounded_answer_goes_to_review(room):
    room.write("quizzes/q.toml", "[[problem]]\nquestion = 'Size?'\nkey = '0.6^5'\n")
    room.build()
    assert room.hand_in("001", {"1a": "0.078"}).status == "review"


def test_a_manual_mark_survives_regrading_until_the_answer_changes(built):
    built.hand_in("001", {"1a": "5"})
    quizgen.mark(built.course, "q", "001", "1a", 0.75, comment="Close.", reason="Appeal")
    quizgen.mark(built.course, "q", "001", "1a", comment="Nearly.")
    mark = built.hand_in("001", {"1a": "5", "1b": "6"}).marks[0]
    assert (mark.score, mark.comment, mark.reason) == (0.75, "Nearly.", "manual")
    assert "Nearly." in (built.output / "grades/feedback/001.html").read_text()
    sheet = built.hand_in("001", {"1a": "7"})
    assert (sheet.status, sheet.marks[0].reason) == ("review", "answer_changed")
    quizgen.mark(built.course, "q", "001", "1a")
    assert (built.sheet("001").status, built.sheet("001").score) == ("graded", 0)


@pytest.mark.parametrize("score", [-1, 1.5, float("nan")])
def test_a_score_must_fit_the_part(built, score):
    with pytest.raises(QuizgenError, match="from 0 to 1"):
        quizgen.mark(built.course, "q", "001", "1a", score)


@pytest.mark.parametrize(
    ("proof", "status"), [({}, "review"), ({"2a": "QED"}, "review"), ({"2a": ""}, "graded")]
)
def test_a_proof_awaits_a_person_unless_it_was_left_blank(room, proof, status):
    room.write("quizzes/q.toml", QUIZ + PROOF)
    room.build()
    assert room.hand_in("001", room.keys("001") | proof).status == status
    quizgen.mark(room.course, "q", "001", "2a", 1.5)
    assert (room.sheet("001").status, room.sheet("001").score) == ("graded", 5.5)


def test_a_paper_marked_by_pen_is_open_until_every_part_has_a_mark(built):
    quizgen.mark(built.course, "q", "002", "1a", 1)
    assert [mark.score for mark in built.sheet("002").marks] == [1, None, None]
    assert built.grades()["002"]["status"] == "review"
