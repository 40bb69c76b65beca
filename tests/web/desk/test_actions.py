"""Every kind of action happens once, and can be undone after a restart."""

import io
from datetime import UTC, datetime

import pytest

import quizgen
from quizgen.grading.decisions import actions
from quizgen.grading.decisions.acceptance import acceptance
from quizgen.grading.decisions.assigning import assign_submission, withdrawals
from quizgen.grading.decisions.conflicts import Conflict, seen_now
from quizgen.grading.decisions.hand_marks import HandMark, give_marks
from quizgen.grading.intake.batches import read_files, record
from quizgen.grading.state import quiz_state
from quizgen.model.decisions import Excusal, Extension, Void
from tests.web.desk.visits import confirm, found, mark_of


def file_of(state, student):
    return state.history.by_student[student].attempts[0].id


def mark(room, state):
    sheet = room.sheet("002")
    give_marks(state, [seen_now(state, sheet, sheet.code, "1a")], HandMark(0, comment="No."))


def void(room, state):
    first = mark_of(room, "001", "1a")
    state.decide([Void(slot=first.slot, part=first.part)])


KINDS = {
    "mark": mark,
    "void": void,
    "assign": lambda room, state: assign_submission(state, file_of(state, "001"), "002"),
    "withdraw": lambda room, state: state.decide(withdrawals(state, file_of(state, "001"))),
    "excuse": lambda room, state: state.decide([Excusal(student="002")]),
    "extend": lambda room, state: state.decide(
        [Extension(student="002", due=datetime(2099, 1, 1, tzinfo=UTC))]
    ),
    "accept": lambda room, state: state.decide(
        [acceptance(state, "1a", "(7", student="001", credit=1, undo=False)]
    ),
    "upload": lambda room, state: record(
        state, read_files(state, [room.table("002", {"1a": "7"})]), yes=True
    ),
}


def standing(room):
    state = quiz_state(room.course, "q")
    marks = [[(m.score, m.comment, m.answer) for m in each.marks] for each in state.sheets()]
    accepted = [e.answer for some in state.history.class_decisions.accepted.values() for e in some]
    return marks, [s.status for s in state.sheets()], state.timing.due_for("002"), accepted


def do(room, kind, token="t", since=None):
    def words(state):
        KINDS[kind](room, state)
        return f"Did {kind}."

    return actions.act(quiz_state(room.course, "q"), actions.Request(token, since, "/"), words)


@pytest.mark.parametrize("kind", KINDS)
def test_an_action_happens_once_and_a_later_desk_undoes_and_repeats_it(room, visit, kind):
    before = standing(room)
    done = do(room, kind)
    after = standing(room)
    assert after != before
    assert do(room, kind) == done
    assert room.course.records.last_entry() == done.number
    desk = visit(room)
    for expected in (before, after, before):
        listed = desk.get("/quiz/q/changes")
        assert f"Did {kind}." in listed.text
        assert desk.post(found(r'action="([^"]*/undo)"', listed)[0]).status_code == 200
        assert standing(room) == expected
    assert desk.post(f"/quiz/q/changes/{done.number}/undo").status_code == 409


def test_what_stands_already_is_not_recorded_again(room):
    do(room, "excuse")
    with pytest.raises(Conflict, match="Nothing was changed"):
        do(room, "excuse", "another")


def test_a_file_that_was_assigned_meanwhile_is_not_withdrawn_unseen(room):
    since = room.course.records.last_entry()
    quizgen.assign(room.course, "q", file_of(quiz_state(room.course, "q"), "001"), "001")
    with pytest.raises(Conflict, match="meanwhile"):
        do(room, "withdraw", since=since)


def test_a_file_whose_upload_was_undone_counts_when_it_is_uploaded_again(room):
    table = room.table("002", {"1a": "7"})

    def upload(state):
        return str(record(state, read_files(state, [table]), yes=True).added)

    done = actions.act(quiz_state(room.course, "q"), actions.Request("first"), upload)
    actions.undo(quiz_state(room.course, "q"), done.number, "undo")
    assert mark_of(room, "002", "1a").score == 1
    assert [quizgen.grade(room.course, "q", table).added for _ in range(2)] == [1, 0]
    assert mark_of(room, "002", "1a").answer == "7"


def test_a_dropped_file_is_taken_in_once_and_can_be_undone(room, desk):
    def drop():
        file = io.BytesIO(b"student_id,part,answer\n002,1a,7"), "late.csv"
        return desk.post("/quiz/q", files=file, once="page")

    asked = drop()
    assert "Took in late.csv" in confirm(desk, asked).text
    confirm(desk, asked)
    again = drop()
    assert len(actions.actions_of(room.course.records, "q")) == 1
    desk.undo(again)
    assert mark_of(room, "002", "1a").score == 1
