"""Sitting a quiz: starting, saving, and each way that it can end."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

import quizgen
from quizgen.course.storage.records import SUBMISSIONS
from tests.web.site.visits import hours, set_due


def submissions(room):
    return [entry.value for entry in room.course.records.entries("q", SUBMISSIONS)]


def test_a_quiz_is_sat_by_plain_forms_into_the_same_gradebook(quiz):
    room, ann = quiz.room, quiz.visit("001")
    ann.get(ann.page.find("a", string="Quiz")["href"]).press("Start")
    assert ann.page.find("label", string="Answer 1b")["for"] == "answer-1b"
    ann.press("Hand in", room.keys("001"))
    assert "Handed in" in ann.text and "Correct" not in ann.text
    assert room.run("grade", "q", room.table("002", {"1a": room.keys("002")["1a"]})).status == 0
    assert [row["score"] for row in room.grades().values()].count("4") == 1
    assert (room.sheet("001").score, room.sheet("002").score) == (4, 1)


def test_opening_a_link_starts_nothing_and_does_not_use_it_up(quiz):
    for _ in range(2):
        assert "30 minutes" in quiz.visit("001").get("/work/q").text
    assert quiz.open.store.of_quiz("q") == []


def test_nothing_of_a_paper_is_shown_before_it_opens_or_is_started(opening):
    site = opening(f"opens = {hours(1)}")
    ann = site.visit("001").get("/work/q")
    assert "not opened yet" in ann.text and "Find" not in ann.text
    assert ann.client.post("/work/q/start", data={"csrf": ann.csrf}).status_code == 400
    site.wait(61)
    assert "Find" not in ann.get("/work/q").text
    assert "Find" in ann.press("Start").text


def test_saved_answers_count_when_time_runs_out_with_the_time_of_the_last(quiz):
    ann = quiz.start("001")
    assert ann.save("1a", quiz.room.keys("001")["1a"]).status_code == 200
    saved = datetime.now(UTC)
    quiz.open.keep()
    assert submissions(quiz.room) == []
    quiz.wait(31)
    for _ in range(2):
        quiz.open.keep()
    (work,) = submissions(quiz.room)
    assert work.sent <= saved and quiz.room.sheet("001").score == 1


def test_staff_see_a_sitting_that_ended_while_the_server_was_down(quiz):
    quiz.start("001").save("1a", quiz.room.keys("001")["1a"])
    set_due(quiz.room, hours(-1))
    assert quiz.room.run("grade", "q").status == 0
    assert quiz.room.grades()["001"]["score"] == "1"


def test_a_crash_between_the_records_and_the_drafts_hands_in_once(quiz, monkeypatch):
    quiz.start("001").press("Hand in", {"1a": "5"})
    with monkeypatch.context() as patch:
        patch.setattr(quiz.open.store, "put", lambda _: 1 / 0)
        quiz.open.keep()
    assert quiz.open.store.unrecorded()
    quiz.open.keep()
    assert len(submissions(quiz.room)) == 1 and not quiz.open.store.unrecorded()


def test_reopening_resumes_with_the_same_clock(quiz, opening):
    ann = quiz.start("001")
    ann.save("1a", "12")
    again = opening(room=quiz.room)
    again.wait(10)
    ann = again.visit("001")
    response = ann.client.post("/work/q/start", data={"csrf": ann.csrf})
    ann.get(response.location)
    assert ann.value("answer-1a") == "12"
    assert ann.client.get("/work/q/clock").json["seconds"] == pytest.approx(1200, abs=60)
    assert ann.client.get("/work/q").headers["Cache-Control"] == "no-store"


def test_every_write_is_refused_after_the_end(quiz):
    ann, bob = quiz.start("001"), quiz.start("002")
    ann.save("1a", "1")
    bob.tab().press("Hand in")
    assert bob.save("1a", "2").status_code == 410
    quiz.wait(30)
    assert ann.save("1a", "2").status_code == 410
    assert "not saved" in ann.press("Hand in", {"1a": "3"}).text
    quiz.open.keep()
    assert quiz.room.sheet("001").marks[0].answer == "1"


def test_a_second_tab_neither_undoes_nor_silently_replaces_an_answer(quiz):
    first = quiz.start("001")
    second, third = first.tab(), first.tab()
    first.save("1a", "1")
    refused = second.save("1a", "2")
    assert (refused.status_code, refused.json["other"]) == (409, "1")
    assert "Another window saved 1" in second.press("Hand in", {"1a": "2"}).text
    assert second.value("answer-1a") == "2"
    third.press("Hand in", {"1b": "7"})
    quiz.open.keep()
    assert [mark.answer for mark in quiz.room.sheet("001").marks] == ["1", "7", ""]


def test_a_save_whose_reply_was_lost_can_be_sent_again(quiz):
    first = quiz.start("001")
    second = first.tab()
    assert first.save("1a", "1").json["stamp"] == second.save("1a", "1").json["stamp"]


def test_saving_does_not_wait_for_the_records(quiz):
    ann = quiz.start("001")
    with closing(sqlite3.connect(quiz.room.root / "records.sqlite")) as staff:
        staff.execute("BEGIN EXCLUSIVE")
        assert ann.save("1a", "1/2").status_code == 200
        assert "Handed in" in ann.press("Hand in").text


def test_an_old_tab_sees_added_minutes(quiz):
    ann = quiz.start("001")
    assert quiz.room.run("reopen", "q", "Ann Example", "15").status == 0
    quiz.wait(40)
    assert ann.save("1a", "1").json["seconds"] == pytest.approx(300, abs=60)


def test_a_sitting_is_reopened_after_the_due_time_without_a_penalty(opening):
    site = opening(top="late_penalty = 0.5")
    room, ann = site.room, site.start("001")
    ann.press("Hand in", {"1a": "1"})
    set_due(room, hours(-1))
    teacher = site.visit("Instructor", staff=True).get("/staff/sittings/q?find=ann")
    assert "Handed in: 1" in teacher.text and "Not started: 2" in teacher.text
    assert "has more time" in teacher.press("Reopen").text
    assert "not been released" in site.visit("002").get("/work/q/marks").text
    ann.get("/work/q").press("Hand in", room.keys("001"))
    site.open.keep()
    assert room.sheet("001").score == 4


@pytest.mark.parametrize(("on_paper", "score"), [([], 1), (["1b"], 3)])
def test_an_answer_cleared_in_a_reopened_sitting_no_longer_counts(quiz, on_paper, score):
    room, keys = quiz.room, quiz.room.keys("001")
    if on_paper:
        room.hand_in("001", {label: keys[label] for label in on_paper})
    ann = quiz.start("001")
    ann.press("Hand in", keys)
    quiz.open.keep()
    assert room.sheet("001").score == 4
    assert room.run("reopen", "q", "001", "10").status == 0
    quiz.open.keep()
    quiz.wait(1)
    ann.get("/work/q").press("Hand in", {"1b": "", "1c": ""})
    quiz.open.keep()
    assert room.sheet("001").score == score


@pytest.mark.parametrize("extension", [None, 2.25])
def test_extra_time_runs_past_the_due_time_and_holds_solutions_back(opening, extension):
    site = opening("minutes = 120", top="late_penalty = 0.5")
    if extension:
        assert site.room.run("extend", "q", "003", hours(extension)).status == 0
        site.open.keep()
    ann, cy = site.start("001"), site.start("003")
    site.wait(150)
    assert ann.save("1a", "1").status_code == 410
    assert "not been released" in ann.get("/work/q/marks").text
    cy.press("Hand in", site.room.keys("003"))
    site.open.keep()
    assert site.room.sheet("003").score == 4


def test_an_extension_is_in_the_courses_zone_across_a_clock_change(quiz):
    settings = quiz.room.root / "course.toml"
    kept = [line for line in settings.read_text().splitlines() if not line.startswith("timezone")]
    settings.write_text("\n".join(['timezone = "America/New_York"', *kept]))
    set_due(quiz.room, "2099-03-06 17:00:00")
    assert quiz.room.run("extend", "q", "Ann Example", "2099-03-09 17:00").status == 0
    assert "due Mon 9 Mar, 17:00 EDT" in quiz.visit("001").text
    assert "due Fri 6 Mar, 17:00 EST" in quiz.visit("002").text


def test_with_no_due_time_one_hand_in_neither_closes_nor_releases_it(quiz):
    set_due(quiz.room, None)
    ann = quiz.start("001").press("Hand in", {"1a": "1"})
    quiz.room.run("grade", "q")
    assert "Add them" not in ann.get("/work/q/marks").text
    assert "Add them" not in (quiz.room.output / "grades/feedback/001.html").read_text("utf-8")
    assert quiz.start("002").save("1a", "2").status_code == 200


def test_a_makeup_is_a_new_sitting_and_an_excuse_closes_the_quiz(quiz):
    room, ann = quiz.room, quiz.start("001")
    first = ann.value("code")
    ann.press("Hand in")
    quizgen.excuse(room.course, "q", "002")
    quizgen.makeup(room.course, "q", ["001"])
    assert "This is closed" in quiz.visit("002").get("/work/q").text
    assert ann.get("/work/q").press("Start").value("code") != first


def test_a_late_enrolment_changes_nobodys_version(opening):
    site = opening(top="versions = 2")
    ann = site.start("001")
    code = ann.value("code")
    site.room.edit("roster.csv", "002,", "000,Al First,A\n002,")
    assert ann.get("/work/q").value("code") == code


def test_a_slip_in_the_quiz_file_ends_no_sitting(quiz):
    ann = quiz.start("001")
    quiz.room.edit("quizzes/q.toml", "minutes", "minuets")
    quiz.open.keep()
    assert ann.save("1a", "1").status_code == 200
    assert "minuets" in quiz.visit("Instructor", staff=True).text


def test_work_that_older_records_lack_is_handed_in_again(quiz, opening):
    quiz.start("001").press("Hand in", {"1a": "1"})
    (sitting,) = quiz.open.store.unrecorded()
    quiz.open.store.put(replace(sitting, unrecorded=False, recorded_as="lost"))
    opening(room=quiz.room).open.open()
    assert len(submissions(quiz.room)) == 1


def test_restoring_older_records_keeps_what_was_handed_in_since(quiz):
    room = quiz.room
    older = room.course.records.back_up("test")
    quiz.start("001").press("Hand in", room.keys("001"))
    assert room.sheet("001").score == 4
    quizgen.restore(room.course, older)
    assert room.sheet("001").score == 4


def test_a_part_added_during_a_sitting_is_no_zero(quiz):
    room, keys, ann = quiz.room, quiz.room.keys("001"), quiz.start("001")
    room.edit("quizzes/q.toml", '"own/sums"', '"own/sums"\n[[problem]]\nid = "own/sums"')
    quizgen.amend(room.course, "q")
    quiz.open.keep()
    ann.press("Hand in", keys)
    assert [mark.reason for mark in room.sheet("001").marks[3:]] == ["added_later"] * 3
    quiz.wait(1)
    quiz.start("002").press("Hand in", {"1a": "1"})
    assert room.sheet("002").status == "graded"
