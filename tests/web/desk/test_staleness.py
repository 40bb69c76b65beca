"""Nothing that is out of date is handed out, and an old page draws no papers over newer ones."""

import io
import os
import zipfile

import pytest

import quizgen
from quizgen.grading.state import quiz_state
from quizgen.workflows.building import paper_files
from quizgen.workflows.building.build import Drawing, draw
from tests.courses import ROSTER
from tests.web.desk.visits import confirm, found

pytestmark = pytest.mark.usefixtures("no_pdfs")
PAPERS = "/quiz/q/download/papers.zip"


def upload_roster(desk, text):
    confirm(desk, desk.upload("/roster", ("roster.csv", text)))


def redraw_and_close(desk, room, monkeypatch):
    draw(room.course, room.course.quiz("q"), Drawing(redraw=True))


def break_off_and_undo(desk, room, monkeypatch):
    """The papers end as they began, but the files are those of the redraw."""
    writings = [paper_files.publish]

    def failing(*arguments, **options):
        if writings:
            writings.pop()(*arguments, **options)
        raise OSError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(paper_files, "publish", failing)
        desk.post("/quiz/q/build", how="redraw")
        confirm(desk, desk.undo(desk.get("/quiz/q/changes")))


CHANGES = {
    "redraw": redraw_and_close,
    "broken off": break_off_and_undo,
    "dropped": lambda desk, *_: upload_roster(desk, ROSTER.replace("003,Cy Madeup,A\n", "")),
    "renamed": lambda desk, *_: upload_roster(desk, ROSTER.replace("Ann", "Anna")),
    "title": lambda desk, *_: desk.post("/settings", title="Inference"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_files_that_lag_are_withheld_until_they_are_updated(desk, room, monkeypatch, change):
    assert PAPERS in desk.get("/quiz/q/hand-out").text
    CHANGES[change](desk, room, monkeypatch)
    shown = desk.get("/quiz/q/hand-out").text
    assert "Update the files" in shown
    assert "/download/" not in shown
    assert desk.get(PAPERS).status_code == 409
    desk.post("/quiz/q/build")
    packed = zipfile.ZipFile(io.BytesIO(desk.get(PAPERS, buffered=True).data))
    state = quiz_state(room.course, "q")
    assert len(packed.namelist()) == len(state.enrolled)
    for who in state.enrolled:
        text = packed.read(f"{who.id}.ipynb").decode()
        assert state.current("own")[who.id].code in text
        assert who.name in text


def test_marks_and_a_due_time_leave_the_files_current(desk, room):
    desk.mark(desk.review(part=room.proof), action="full")
    room.edit("quizzes/q.toml", "title", "due = 2030-01-01 10:00:00\ntitle")
    assert desk.get(PAPERS, buffered=True).status_code == 200


@pytest.mark.parametrize("form", ["/gradebook", "/quiz/q/export"])
def test_a_file_that_was_made_before_a_change_is_not_downloaded(desk, room, form):
    made = desk.post(form, format="csv", open="force", to="moodle")
    (link,) = found(r'href="([^"]*)">Download', made)
    assert "attachment" in desk.get(link, buffered=True).headers["Content-Disposition"]
    quizgen.excuse(room.course, "q", "001")
    assert "Make it again" in desk.get(link, follow_redirects=True).text


def test_the_grades_follow_the_roster(desk, room):
    upload_roster(desk, ROSTER.replace("Ann", "Anna") + "004,Di New,A\n")
    desk.opened.close()
    assert room.grades()["001"]["name"] == "Anna Example"
    assert room.grades()["004"]["status"] == "missing"


def test_the_grades_follow_work_that_was_recorded_elsewhere(desk, room):
    table = room.output / "grades/grades.csv"
    table.write_text("student_id,score\n")
    os.utime(table, (0, 0))
    desk.get("/quiz/q")
    desk.opened.close()
    assert room.grades()["002"]["score"] == "4"


def test_an_old_page_does_not_redraw_again(desk, room):
    (since,) = set(found(r'name="since" value="(\d+)"', desk.get("/quiz/q/hand-out")))
    desk.post("/quiz/q/build", how="redraw", since=since)
    last = room.course.records.last_paper()
    assert "Nothing was drawn" in desk.post("/quiz/q/build", how="redraw", since=since).text
    assert room.course.records.last_paper() == last


def test_only_a_page_that_shows_a_make_up_replaces_it(desk):
    def give(**more):
        return desk.post("/quiz/q/correct/student", id="002", action="makeup", **more)

    first, second = give(), give()
    (code,) = found(r'name="makeup" value="(.*?)"', confirm(desk, first))
    assert confirm(desk, second).status_code == 409
    assert f"in place of {code}" in confirm(desk, give(makeup=code)).text


def test_a_cut_from_another_draft_is_not_among_a_quizs_changes(desk):
    desk.post("/write/add", id="own/sums", part="sum")
    version = found(r'name="version" value="(.*?)"', desk.get("/write"))[0]
    desk.post("/write", action="remove 0", version=version)
    assert "Removed exercise" in desk.get("/changes").text
    assert "Removed exercise" not in desk.get("/quiz/q/changes").text
