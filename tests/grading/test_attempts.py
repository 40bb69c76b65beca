from datetime import datetime

import pytest

import quizgen
from quizgen.course.storage.records import SUBMISSIONS
from quizgen.grading.changes import follow_rules
from quizgen.grading.state import quiz_state
from quizgen.model.submission import Doubt, Response, Submission
from tests.courses import QUIZ

UNREADABLE = (Doubt("unreadable", "It is not a notebook."),)


def attempt(answers, **fields):
    responses = tuple(Response(label, text) for label, text in answers.items())
    return Submission(source="file", student="001", responses=responses, **fields)


def record(room, *batch):
    follow_rules(quiz_state(room.course, "q"))
    room.course.records.add("q", SUBMISSIONS, batch)
    return room.sheet("001")


def at(day, hour=12):
    return datetime(2027, 9, day, hour)


def test_the_latest_answer_counts_and_a_blank_erases_nothing(built):
    keys = built.keys("001")
    record(built, attempt({"1a": "1", "1b": keys["1b"]}))
    sheet = record(built, attempt({"1a": keys["1a"], "1b": ""}))
    assert [mark.score for mark in sheet.marks] == [1, 2, 0]


def test_stated_times_outrank_the_order_of_grading(built):
    record(built, attempt(built.keys("001"), sent=at(2)))
    assert record(built, attempt({"1a": "1"}, sent=at(1))).score == 4


def test_serial_numbers_order_one_download(built):
    assert (
        record(built, attempt(built.keys("001"), serial=2), attempt({"1a": "1"}, serial=1)).score
        == 4
    )


def test_only_the_parts_that_differ_in_an_unknown_order_go_to_review(built):
    keys = built.keys("001")
    wrong = attempt({**keys, "1a": "1"})
    sheet = record(built, attempt(keys), wrong)
    assert sheet.status == "review"
    assert (sheet.marks[0].score, sheet.marks[0].reason) == (None, "unknown_order")
    assert sheet.score == 3
    quizgen.withdraw(built.course, "q", wrong.id)
    assert (built.sheet("001").status, built.sheet("001").score) == ("graded", 4)
    quizgen.withdraw(built.course, "q", wrong.id, undo=True)
    assert built.sheet("001").status == "review"


def test_an_unreadable_file_is_review_until_a_later_one_is_read(built):
    sheet = record(built, attempt({}, doubts=UNREADABLE, digest="1"))
    assert (sheet.status, sheet.score) == ("review", None)
    assert record(built, attempt(built.keys("001"))).status == "graded"
    assert record(built, attempt({}, doubts=UNREADABLE, digest="2")).status == "review"


def test_an_unreadable_file_can_be_marked_by_hand(built):
    record(built, attempt({}, doubts=UNREADABLE, digest="1"))
    for label in ("1a", "1b"):
        quizgen.mark(built.course, "q", "001", label, 1)
        assert built.sheet("001").status == "review"
    quizgen.mark(built.course, "q", "001", "1c", 0)
    assert (built.sheet("001").status, built.sheet("001").score) == ("graded", 2)


def test_an_answer_under_a_label_that_the_paper_lacks_is_not_a_silent_zero(built):
    assert record(built, attempt({"1a": "1", "2b": "7"})).doubts[0].reason == "unknown_part"


@pytest.mark.parametrize(
    ("rule", "fields", "score"),
    [
        ("late_penalty = 0.25", {"sent": at(10, 23)}, 4),
        ("late_penalty = 0.25", {"sent": at(11, 1)}, 3),
        ("late_penalty = 0.25", {"late": True}, 3),
        ("late_penalty_per_day = 0.25", {"sent": at(12)}, 2),
        ("late_penalty_per_day = 0.25", {"sent": at(25)}, 0),
        ("", {"sent": at(25), "late": True}, 4),
    ],
)
def test_late_penalties(built, rule, fields, score):
    built.write("quizzes/q.toml", f"due = 2027-09-10\n{rule}\n{QUIZ}")
    sheet = record(built, attempt(built.keys("001"), **fields))
    assert (sheet.status, sheet.score, sheet.penalty) == ("graded", score, 4 - score)


def test_extensions_and_lateness_of_unknown_length(built):
    built.write("quizzes/q.toml", f"due = 2027-09-10\nlate_penalty_per_day = 0.25\n{QUIZ}")
    assert record(built, attempt(built.keys("001"), late=True)).status == "review"
    quizgen.extend(built.course, "q", "001", handed_in="2027-09-12 09:00")
    assert built.sheet("001").score == 2
    quizgen.extend(built.course, "q", "001", "2027-09-11", handed_in="2027-09-12 09:00")
    assert built.sheet("001").score == 3
    quizgen.extend(built.course, "q", "001")
    assert built.sheet("001").score == 4


def test_sending_the_same_answers_again_late_costs_nothing(built):
    built.write("quizzes/q.toml", f"due = 2027-09-10\nlate_penalty = 0.5\n{QUIZ}")
    keys = built.keys("001")
    assert record(built, attempt(keys, sent=at(9)), attempt(keys, sent=at(15))).score == 4
