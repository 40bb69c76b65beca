import pytest

import quizgen
from tests.web.desk.visits import found, mark_of, scores, seen_parts


def test_the_queue_takes_one_part_at_a_time_and_joins_identical_answers(desk, room):
    first = desk.review()
    assert "Ann Example" in first.text
    assert "never closed" in first.text
    second = desk.mark(first, action="zero")
    assert "2 students gave this answer" in second.text
    third = desk.mark(second, score="1,5", comment="Say more.")
    assert "Cy Madeup" in third.text
    assert "No answer awaits review" in desk.mark(third, action="half").text
    assert scores(room, room.proof) == [1.5, 1.5, 1]
    assert mark_of(room, "002", room.proof).comment == "Say more."
    desk.opened.close()
    assert [row["score"] for row in room.grades().values()] == ["4.5", "5.5", "5"]


def test_rubric_steps_give_the_score_and_comments_can_be_used_again(desk, room):
    shown = desk.mark(desk.review(part=room.proof), step="1", comment="No start.\r\nNeat.")
    mark = mark_of(room, "001", room.proof)
    assert (mark.score, mark.rubric, mark.comment) == (1, (1,), "No start.\nNeat.")
    assert found(r'data-comment="(.*?)"', shown) == ["No start.", "Neat."]


@pytest.mark.parametrize("score", ["", "3", "-1", "nan", "one"])
def test_a_bad_score_is_refused_and_the_comment_kept(desk, room, score):
    response = desk.mark(desk.review(part=room.proof), score=score, comment="Long thoughts")
    assert response.status_code == 400
    assert ">Long thoughts</textarea>" in response.text
    assert scores(room, room.proof) == [None] * 3


def test_a_retyped_answer_is_judged_at_once_and_recorded_only_on_request(desk, room):
    shown, key = desk.review(), room.keys("001")["1a"]
    for text, verdict in {key: "Correct", "7": "Incorrect", "(7": "Cannot be read"}.items():
        assert verdict in desk.post("/quiz/q/review/try", seen=seen_parts(shown), retype=text).text
    assert desk.mark(shown, action="retype", retype=" ").status_code == 400
    assert mark_of(room, "001", "1a").open
    desk.mark(shown, action="retype", retype=key)
    mark = mark_of(room, "001", "1a")
    assert (mark.score, mark.retyped, mark.answer) == (1, key, f"({key}")
    desk.mark(desk.review(part="1a"), action="reopen")
    assert mark_of(room, "001", "1a").open


def test_a_retyped_answer_follows_through(desk, room):
    room.hand_in("002", {"1a": "50", "1b": "(100"})
    shown = desk.review(part="1b")
    assert (
        "Follow-through"
        in desk.post("/quiz/q/review/try", seen=seen_parts(shown), retype="100").text
    )


def test_one_of_a_group_can_be_marked_apart(desk, room):
    desk.mark(desk.review(part=room.proof, student="002", alone=1), action="full")
    assert scores(room, room.proof) == [None, 2, None]
    assert mark_of(room, "002", room.proof).rubric == (0, 1)


def test_answers_after_different_earlier_ones_are_not_joined(versions, visit):
    code = visit(versions).row("001", "A").json["cells"]["1a"]["seen"].split('"')[3]
    for student, earlier in {"001": "50", "002": "50", "003": "60"}.items():
        versions.hand_in(student, {"1a": earlier, "1b": "(100"}, code)
    assert len(seen_parts(visit(versions).review(part="1b"))) == 2


def test_undo_goes_back_step_by_step_for_a_whole_group(desk, room):
    first = desk.mark(desk.review(part=room.proof), score="1", comment="First")
    second = desk.mark(desk.review(part=room.proof, student="001"), score="2")
    assert scores(room, room.proof) == [2, 2, None]
    desk.undo(second)
    assert scores(room, room.proof) == [1, 1, None]
    assert mark_of(room, "002", room.proof).comment == "First"
    assert "2 students gave this answer" in desk.undo(first).text
    assert scores(room, room.proof) == [None] * 3


def test_undo_leaves_another_markers_mark(desk, room):
    after = desk.mark(desk.review(part=room.proof), score="1")
    quizgen.mark(room.course, "q", "002", room.proof, 2)
    assert desk.undo(after).status_code == 409
    assert scores(room, room.proof) == [1, 2, None]


def test_a_mark_made_meanwhile_is_not_overwritten_for_any_of_the_group(desk, room):
    shown = desk.review(part=room.proof)
    quizgen.mark(room.course, "q", "001", room.proof, 0.5, marker="Tutor")
    response = desk.mark(shown, action="full")
    assert response.status_code == 409
    assert "Tutor has meanwhile marked Ann Example" in response.text
    assert scores(room, room.proof) == [0.5, None, None]


def test_an_answer_that_changed_meanwhile_is_not_marked_unseen(desk, room):
    shown = desk.review()
    room.hand_in("001", {"1a": "(5"})
    response = desk.mark(shown, action="full")
    assert "has changed since it was shown" in response.text
    assert mark_of(room, "001", "1a").open


def test_a_part_that_was_amended_meanwhile_is_not_marked_unseen(desk, room):
    shown = desk.review(part=room.proof)
    room.edit("quizzes/q.toml", "points = 2", "points = 10")
    quizgen.amend(room.course, "q")
    assert desk.mark(shown, score="2").status_code == 409
    assert scores(room, room.proof) == [None] * 3


def test_a_damaged_form_is_refused(desk):
    for seen in ([], "{", '["nobody","X","1a",0]', '["001","X","1a",0]'):
        assert desk.post("/quiz/q/review", seen=seen, score="1").status_code in (400, 404)
    assert desk.post("/quiz/q/changes/999/undo").status_code == 404
    assert desk.review(part="zz", done="1.y").status_code == 200


def test_a_form_that_is_sent_twice_is_one_change(desk, room):
    shown = desk.review()
    once, twice = (desk.mark(shown, action="zero", once="same") for _ in range(2))
    assert once.request.url == twice.request.url
    assert len(found(r"Saved 1a", desk.get("/quiz/q/changes"))) == 1


def test_a_conflict_keeps_both_notes_and_gives_neither_to_another_student(desk, room):
    shown = desk.review(part=room.proof, student="001", alone=1)
    quizgen.mark(room.course, "q", "001", room.proof, 0.5, comment="Theirs.")
    refused = desk.mark(shown, score="1", comment="Mine.")
    assert ">Theirs.\nMine.</textarea>" in refused.text
    assert len(seen_parts(refused)) == 1
    quizgen.excuse(room.course, "q", "001")
    gone = desk.mark(refused, score="1", comment="Mine.")
    assert ("Mine." in gone.text, seen_parts(gone)) == (True, [])


def test_undoing_a_mark_made_apart_shows_that_student_alone(desk, room):
    after = desk.mark(desk.review(part=room.proof, student="002", alone=1), action="full")
    assert len(seen_parts(desk.undo(after))) == 1


def test_an_edited_answer_is_judged_and_does_not_keep_its_old_score(desk, room):
    desk.mark(desk.review(), action="full")
    desk.mark(desk.review(part="1a", student="001"), score="1", retype="7", comment="Not so.")
    mark = mark_of(room, "001", "1a")
    assert (mark.score, mark.verdict, mark.comment) == (0, "incorrect", "Not so.")


def test_steps_and_advice_agree_with_the_score(desk, room):
    desk.mark(desk.review(part=room.proof), step=["0", "1"], score="1.5")
    assert mark_of(room, "001", room.proof).rubric == ()
    a, b = room.paper("003").variants[0].parameters.values()
    room.hand_in("003", {"1a": a - b})
    for score, advised in {0.75: True, 0: True, 1: False}.items():
        quizgen.mark(room.course, "q", "003", "1a", score)
        assert bool(mark_of(room, "003", "1a").advice) == advised
    tried = desk.post(
        "/quiz/q/review/try", seen=seen_parts(desk.review(part="1a", student="003")), retype=a - b
    )
    assert tried.text.count("That is the difference.") == 1
