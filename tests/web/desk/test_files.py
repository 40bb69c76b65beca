"""Files that come in, doubts about them, and gradebooks that go out."""

import csv
import io
import re
import zipfile

import pytest

import quizgen
from quizgen.grading.intake.batches import Batch, record
from quizgen.grading.state import quiz_state
from quizgen.model.submission import Response, Submission
from tests.web.desk.visits import confirm, found, mark_of

HEADER = "student_id,part,answer\n"


def drop(desk, *files):
    """Record the files if they can be, and return the page that showed them."""
    shown = desk.upload("/quiz/q", *files)
    if "/intake/" in shown.request.path:
        confirm(desk, shown)
    return shown


def test_dropped_files_and_zips_are_graded(desk, room):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.csv", HEADER + "001,1a,11")
    files = ("all.zip", packed.getvalue()), ("a.csv", HEADER + "002,1a,12")
    response = drop(desk, *files, ("a.csv", HEADER + "003,1a,13"))
    assert "Read 3 new submissions" in response.text
    assert [mark_of(room, s, "1a").answer for s in ("001", "002", "003")] == ["11", "12", "13"]
    assert "2 had been graded before" in drop(desk, *files).text


def test_a_slip_is_shown_and_recorded_only_if_the_marker_agrees(desk, room):
    students = "001", "002", "003"
    drop(desk, ("a.csv", HEADER + "".join(f"{s},1a,{room.keys(s)['1a']}\n" for s in students)))
    wrong = HEADER + "".join(f"{s},1a,1\n" for s in students)
    asked = desk.upload("/quiz/q", ("b.csv", wrong), ("c.txt", ""))
    assert "lowers the marks of 3 students" in asked.text
    assert re.search("c.txt.*Skipped.*the file is empty", asked.text)
    assert [mark_of(room, s, "1a").score for s in students] == [1, 1, 1]
    assert "would move the earlier marks of 3 students" in asked.text
    assert "Took in b.csv and 1 more" in confirm(desk, asked).text
    assert [mark_of(room, s, "1a").score for s in students] == [0, 0, 0]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../../../roster.csv", "roster.csv"),
        ("/roster.csv", "roster.csv"),
        ("Zoë Exámple_88004.csv", "Zoë Exámple_88004.csv"),
        ("what?.csv", "what_.csv"),
        ("CON.csv", "_CON.csv"),
        ("é" * 300 + ".csv", "é" * 100 + ".csv"),
    ],
    ids=range(6),
)
def test_an_upload_stays_in_its_folder_under_a_safe_name(desk, room, given, kept):
    roster = (room.root / "roster.csv").read_text()
    drop(desk, (given, HEADER + "001,1a,11"))
    assert [path.name for path in room.output.glob("uploads/*/dropped/*")] == [kept]
    assert (room.root / "roster.csv").read_text() == roster


def test_no_file_and_too_much_are_refused_in_words(desk):
    assert "No file was chosen" in drop(desk).text
    desk.app.config["MAX_CONTENT_LENGTH"] = 1000
    response = drop(desk, ("big.csv", "x" * 2000))
    assert (response.status_code, "Send fewer" in response.text) == (413, True)


def test_an_unmatched_file_is_assigned_withdrawn_and_restored(desk, room):
    drop(desk, ("stray.csv", HEADER + "999,1a,77"))
    (submission,) = found(r'name="submission" value="(.*?)"', desk.get("/quiz/q/files"))

    def settle(action, **more):
        return desk.post("/quiz/q/files", action=action, submission=submission, **more)

    assert "No student" in settle("assign", student="Nobody").text
    assert "No file is in doubt" in confirm(desk, settle("assign", student="Bob Sample")).text
    assert mark_of(room, "002", "1a").answer == "77"
    assert "Restore" in settle("withdraw").text
    assert mark_of(room, "002", "1a").score == 1
    settle("restore")
    assert mark_of(room, "002", "1a").answer == "77"


def test_the_grades_follow_a_decision_about_a_file_without_holding_it_up(desk, room):
    table = room.output / "grades/grades.csv"
    submission = quiz_state(room.course, "q").history.attempts[0].id
    desk.post("/quiz/q/files", action="withdraw", submission=submission)
    assert (room.sheet("001").status, "missing" in table.read_text()) == ("missing", False)
    desk.opened.close()
    assert "missing" in table.read_text()


def test_a_bad_table_says_that_the_files_beside_it_were_not_graded(desk, room):
    response = drop(desk, ("good.csv", HEADER + "002,1a,77"), ("bad.csv", "a,b\n1,2"))
    assert "bad.csv, row 1" in response.text
    assert mark_of(room, "002", "1a").score == 1


def test_work_on_anothers_paper_is_confirmed(desk, room):
    code = room.paper("001").code
    assert room.hand_in("002", room.keys("001"), code).doubts
    assert ">Confirm<" in desk.get("/quiz/q/files").text
    submission = quiz_state(room.course, "q").history.attempts[-1].id
    desk.post("/quiz/q/files", action="assign", submission=submission, student="002", paper=code)
    assert (room.sheet("002").doubts, room.sheet("002").code) == ((), code)


def test_unknown_lateness_is_settled(desk, room):
    room.edit("quizzes/q.toml", "title", "due = 2027-09-14\nlate_penalty_per_day = 0.25\ntitle")
    late = Submission(source="late", student="002", responses=(Response("1a", "5"),), late=True)
    record(quiz_state(room.course, "q"), Batch([late]))
    assert "Waive lateness" in desk.get("/quiz/q/files").text
    desk.post("/quiz/q/files", action="date", student="002", when="2027-09-15T10:00")
    assert (room.sheet("002").doubts, room.sheet("002").penalty) == ((), 0.75)
    desk.post("/quiz/q/files", action="waive", student="002")
    assert (room.sheet("002").doubts, room.sheet("002").penalty) == ((), 0)


def test_the_gradebook_and_the_report_have_the_latest_marks(desk, room):
    desk.mark(desk.review(part=room.proof), action="full")
    assert "Left out: q, in review" in desk.post("/gradebook", format="csv", open="skip").text
    table = desk.get("/gradebook/gradebook.csv", buffered=True).data.decode("utf-8-sig")
    by_id = {row[0]: row for row in csv.reader(io.StringIO(table))}
    assert "6" in by_id["002"]
    assert "5" not in by_id["001"]
    live = re.sub("<nav><p><a .*?</nav>|</?a\\b.*?>", "", desk.get("/quiz/q/report").text)
    assert live != (room.output / "grades/report.html").read_text(encoding="utf-8")
    desk.opened.close()
    assert live == (room.output / "grades/report.html").read_text(encoding="utf-8")


def test_an_lms_file_is_filled(desk, room):
    desk.mark(desk.review(part=room.proof), action="full")
    theirs = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1)\n"
    theirs += '    Points Possible,,,,,6\n"Sample, Bob",7,002,bob,A,\n'
    response = desk.post("/gradebook", into=(io.BytesIO(theirs.encode()), "lms.csv"), open="skip")
    (link,) = found(r'href="(/gradebook/.*?)"', response)
    filled = list(csv.reader(io.StringIO(desk.get(link, buffered=True).text)))
    assert float(filled[2][-1]) == 6


def test_the_overview_outlives_a_broken_quiz_and_follows_the_settings(desk, room):
    room.write("quizzes/broken.toml", "title = ")
    room.write("course.toml", 'title = "Renamed course"')
    page = desk.get("/").text
    for words in ("quizzes/broken.toml", "Renamed course", "3 of 3", "4 answers to review"):
        assert words in page
    assert "Not built yet" in page


def test_a_different_grade_in_the_lms_file_is_replaced_only_if_the_box_is_ticked(desk, room):
    for label in room.paper("001").labels:
        quizgen.mark(room.course, "q", "001", label, 0)

    def fill(**ticked):
        theirs = io.BytesIO(b"id,name,Quiz\n001,Ann Example,3\n")
        return desk.post(
            "/gradebook", into=(theirs, "lms.csv"), open="skip", out_of="4", **ticked
        ).text

    assert "Nothing was written" in fill()
    assert "001 (was 3)" in fill(replace="on")


def test_an_edited_due_time_is_pointed_out(desk, room):
    assert "was edited" not in desk.get("/quiz/q").text
    late = Submission(source="x", student="002", responses=(Response("1a", "5"),), late=True)
    record(quiz_state(room.course, "q"), Batch([late]))
    room.edit("quizzes/q.toml", "title", "due = 2020-01-01\nlate_penalty = 0.5\ntitle")
    assert re.search("was edited.*\n*.*Bob Sample</bdi>: from", desk.get("/quiz/q").text)
    assert not room.sheet("002").penalty
    assert "was edited" not in desk.post("/quiz/q/correct/rules").text
    assert room.sheet("002").penalty
