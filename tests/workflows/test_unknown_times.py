"""Work that shows no time never escapes a late penalty unseen, and never buries the instructor."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

import quizgen
from quizgen.course.storage import records
from quizgen.course.storage.records import SUBMISSIONS
from quizgen.grading.state import quiz_state
from quizgen.model.submission import Response, Submission
from quizgen.workflows.corrections.absences import draw_makeups
from tests.courses import QUIZ
from tests.web.desk.visits import Visitor, found

MOODLE = "{name}_{id}_assignsubmission_file/work.txt"
NAMES = {"001": "Ann Example", "002": "Bob Sample", "003": "Cy Madeup"}


@pytest.fixture
def room(room):
    room.write("quizzes/q.toml", f"due = 2020-01-10\nlate_penalty = 0.5\n{QUIZ}")
    room.build()
    return room


def work(room, student, name="{id}.txt"):
    text = "\n".join(f"Answer {label}: {key}" for label, key in room.keys(student).items())
    file = name.format(id=student, name=NAMES[student], squeezed=NAMES[student].replace(" ", ""))
    room.write(f"from-{NAMES[student][:2]}/{file}", text)
    return room.root / f"from-{NAMES[student][:2]}"


def outcomes(room):
    return [(room.sheet(each).status, room.sheet(each).score) for each in NAMES]


def graded_yesterday(room, monkeypatch, *paths):
    with monkeypatch.context() as patch:
        patch.setattr(records, "_now", (datetime.now(UTC) - timedelta(days=1)).isoformat)
        quizgen.grade(room.course, "q", *paths)


@pytest.mark.parametrize("name", [MOODLE, "{squeezed}700{id}_question_881_990{id}_work.txt"])
def test_an_lms_download_without_times_waits_for_one_word(room, name):
    files = [work(room, each, name) for each in NAMES]
    assert "--on-time" in room.run("grade", "q", *files).out
    assert outcomes(room) == [("review", 4)] * 3
    quizgen.extend(room.course, "q", "002", handed_in="2020-01-11")
    assert room.run("grade", "q", "--on-time").status == 0
    assert outcomes(room) == [("graded", 4), ("graded", 2), ("graded", 4)]
    assert quizgen.grade(room.course, "q", *files).repeated == 3
    assert room.sheet("001").status == "graded"


@pytest.mark.parametrize(("old", "new"), [("2020", "2999"), ("late_penalty = 0.5", "")])
def test_it_waits_only_if_it_may_have_earned_a_penalty(room, old, new):
    room.edit("quizzes/q.toml", old, new)
    quizgen.grade(room.course, "q", work(room, "001", MOODLE))
    assert room.sheet("001").status == "graded"
    room.write("quizzes/q.toml", f"due = 2020-01-10\nlate_penalty = 0.5\n{QUIZ}")
    assert quizgen.grade(room.course, "q").sheets[0].status == "review"
    quizgen.extend(room.course, "q", "001", "2999-01-01")
    assert room.sheet("001").status == "graded"


def test_what_the_instructor_collected_is_on_time(room):
    for student in NAMES:
        quizgen.grade(room.course, "q", work(room, student))
    assert outcomes(room) == [("graded", 4)] * 3


def test_what_turns_up_after_that_may_be_late(room, monkeypatch):
    graded_yesterday(room, monkeypatch, work(room, "001"))
    quizgen.grade(room.course, "q", *(work(room, each) for each in NAMES))
    assert outcomes(room) == [("graded", 4), ("review", 4), ("review", 4)]
    (empty := room.root / "empty").mkdir()
    for path in (empty, work(room, "003")):
        quizgen.grade(room.course, "q", path, on_time=True)
    assert outcomes(room) == [("graded", 4), ("review", 4), ("graded", 4)]


def test_canvas_vouches_for_what_it_does_not_call_late(room, monkeypatch):
    graded_yesterday(room, monkeypatch, work(room, "001"))
    quizgen.grade(room.course, "q", work(room, "002", "{squeezed}_7002_990012_work.txt"))
    assert room.sheet("002").status == "graded"


def test_a_file_for_a_quiz_that_the_site_has_closed_may_be_late(room):
    room.edit("quizzes/q.toml", '"own/sums"\n', '"own/sums"\n[online]\n')
    quizgen.grade(room.course, "q", work(room, "001"))
    assert room.sheet("001").status == "review"


def test_work_that_an_earlier_release_recorded_keeps_its_mark(room):
    answers = tuple(Response(*each) for each in room.keys("001").items())
    source = MOODLE.format(name="Ann Example", id=1)
    old = Submission(source=source, student="001", responses=answers)
    room.course.records.add("q", SUBMISSIONS, [old])
    assert outcomes(room)[0] == ("graded", 4)


def test_one_button_of_the_desk_settles_all_that_its_page_showed(room):
    quizgen.grade(room.course, "q", work(room, "001", MOODLE), work(room, "002", MOODLE))
    with closing((desk := Visitor(room)).opened):
        (last,) = found(r'name="last" value="(\d+)"', desk.get("/quiz/q/files"))
        quizgen.grade(room.course, "q", work(room, "003", MOODLE))
        done = desk.post("/quiz/q/files", action="on time", last=last)
        assert outcomes(room) == [("graded", 4), ("graded", 4), ("review", 4)]
        desk.undo(done)
        assert outcomes(room) == [("review", 4)] * 3


def timed(room, time):
    answers = ",".join(room.keys("001").values())
    quizgen.grade(
        room.course, "q", room.write("f.csv", f"Timestamp,id,1a,1b,1c\n{time},001,{answers}")
    )
    return room.sheet("001").score


def test_a_time_given_by_hand_does_not_cover_later_work(room):
    quizgen.grade(room.course, "q", room.table("001", {"1a": "1"}))
    quizgen.extend(room.course, "q", "001", handed_in="2020-01-09")
    assert timed(room, "2020-02-20 10:00") == 2


@pytest.mark.parametrize(
    ("given", "score"),
    [({"due": "2020-01-15"}, 4), ({"handed_in": "2020-01-20"}, 4), ({"due": "2020-01-05"}, 2)],
)
def test_more_time_for_the_class_is_more_time_for_a_student_with_an_extension(room, given, score):
    assert timed(room, "2020-01-20 10:00") == 2
    quizgen.extend(room.course, "q", "001", **given)
    room.edit("quizzes/q.toml", "2020-01-10", "2999-01-01")
    assert quizgen.grade(room.course, "q").sheets[0].score == score
    assert quiz_state(room.course, "q").timing.can_sit("001") == (score == 4)


@pytest.mark.parametrize(
    ("names", "outcome"),
    [
        (["exampleann_7001_990011_a.docx"], ("graded", 4)),
        (["exampleann_LATE_7001_990011_a.docx"], ("graded", 2)),
        (["Ann Example_1_assignsubmission_file/a.docx"], ("review", 4)),
        (["exampleann_7001_990011_a.txt", "exampleann_LATE_7001_990012_a.docx"], ("review", 4)),
    ],
)
def test_a_file_that_is_marked_by_hand_can_be_late_too(room, names, outcome):
    texts = {"docx": "\0\1\2", "txt": "Answer 1a: 1"}
    quizgen.grade(room.course, "q", *(room.write(n, texts[n.split(".")[1]]) for n in names))
    for label, score in (("1a", 1), ("1b", 2), ("1c", 1)):
        quizgen.mark(room.course, "q", "001", label, score)
    assert outcomes(room)[0] == outcome
    quizgen.extend(room.course, "q", "001", handed_in="2020-01-01")
    assert outcomes(room)[0] == ("graded", 4)


@pytest.mark.parametrize(("early", "status"), [(["001"], "graded"), (["001", "002"], "review")])
def test_a_straggler_is_no_collection_if_the_class_was_graded_before_the_due_time(
    room, monkeypatch, early, status
):
    due = datetime.now(UTC) - timedelta(hours=2)
    room.edit("quizzes/q.toml", "2020-01-10", due.isoformat(timespec="seconds"))
    graded_yesterday(room, monkeypatch, *(work(room, each) for each in early))
    quizgen.grade(room.course, "q", work(room, "003"))
    assert room.sheet("003").status == status


def test_the_time_of_earlier_work_does_not_make_a_makeup_overdue(room):
    quizgen.grade(room.course, "q", work(room, "001", MOODLE))
    draw_makeups(quiz_state(room.course, "q"), ["001"])
    with pytest.raises(quizgen.QuizgenError, match="make-up"):
        quizgen.extend(room.course, "q", "001", handed_in="2020-01-11")
    assert quiz_state(room.course, "q").timing.can_sit("001")
    quizgen.extend(room.course, "q", "001", "2020-01-10", handed_in="2020-01-11")
    assert outcomes(room)[0] == ("graded", 2)
