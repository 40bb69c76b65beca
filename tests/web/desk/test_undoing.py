"""Undoing what drew or amended papers, judged afresh, or changed the course's files."""

import io
import time
import zipfile
from contextlib import closing

import pytest

import quizgen
from quizgen.course.links import open_store
from quizgen.course.storage.records import DELIVERIES
from quizgen.grading.intake.batches import SlipError
from quizgen.grading.online.offers import Offer
from quizgen.grading.online.sittings import Edit, seat_of
from quizgen.grading.state import quiz_state
from quizgen.model.delivery import Delivery
from quizgen.model.sitting import Draft
from tests.courses import QUIZ, Classroom, rows, tighten
from tests.web.desk.visits import classroom, confirm, found, mark_of

SUMS = "problem_bank/own/sums.py"
KEY = "Number(self.a + self.b,", "Number(self.a + self.b + 1,"
WORDING = "Find $a + b$.", "Find $b + a$."
pytestmark = pytest.mark.usefixtures("no_pdfs")


def correct(desk, path, **fields):
    return confirm(desk, desk.post(f"/quiz/q/correct/{path}", **fields))


def amend(desk, room, edit):
    room.edit(SUMS, *edit)
    correct(desk, "amend")


def undo(desk, words="", listing="/quiz/q/changes"):
    """Press the button of the latest change with these words, and agree if it asks."""
    rows = desk.get(listing).text.split("<tr>")
    row = next(each for each in rows if "/undo" in each and words in each)
    answer = desk.post(row.partition('action="')[2].partition('"')[0])
    return confirm(desk, answer) if "Nothing is recorded yet" in answer.text else answer


def refused(desk, room, words):
    before = standing(room), room.course.records.last_entry()
    answer = undo(desk, words)
    assert answer.status_code == 409
    assert (standing(room), room.course.records.last_entry()) == before
    return found(r'role="alert">(.*?)<', answer)[0]


def standing(room):
    state = quiz_state(room.course, "q")
    papers = {each.code: each.digest for each in state.history.standing}
    files = {
        path.relative_to(room.output): path.read_bytes()
        for path in room.output.rglob("*.ipynb")
        if "keys" not in path.parts
    }
    edition = state.edition.sources, state.edition.drawing
    return state.sheets(), papers, edition, state.timing.still_sitting(), files


def makeup_of(room, student):
    return quiz_state(room.course, "q").history.by_student[student].makeup.code


def keys_of(room, code):
    return {p.label: p.key for _, p in room.course.records.papers("q")[code].parts() if p.key}


ACTIONS = {
    "key": lambda desk, room, _: amend(desk, room, KEY),
    "wording": lambda desk, room, _: amend(desk, room, WORDING),
    "make-up": lambda desk, *_: correct(desk, "student", id="002", action="makeup"),
    "redraw": lambda desk, *_: desk.post("/quiz/q/build", how="redraw"),
    "class notebook": lambda desk, *_: desk.post("/quiz/q/build", how="class notebook"),
    "regrade": lambda desk, _, patch: (tighten(patch), correct(desk, "regrade")),
}


@pytest.mark.parametrize("kind", ACTIONS)
def test_it_is_undone_and_done_again_with_its_files(room, visit, monkeypatch, kind):
    before = standing(room)
    ACTIONS[kind](visit(room), room, monkeypatch)
    after = standing(room)
    assert after != before
    for expected in (before, after, before):
        assert undo(visit(room)).status_code == 200
        assert standing(room) == expected


def test_an_undo_shows_its_moves_first(desk, room):
    amend(desk, room, KEY)
    asked = desk.undo(desk.get("/quiz/q/changes"))
    assert "Bob Sample</bdi>: from 3/6 so far to 4/6 so far" in asked.text
    assert mark_of(room, "002", "1a").score == 0
    confirm(desk, asked)
    history = desk.get("/quiz/q/student?id=002").text
    assert history.index("Put the papers back") < history.index("Amended the papers")
    assert len(list(room.root.glob("backups/*amend*"))) == 1


def test_a_quiz_whose_papers_were_taken_back_costs_nobody_a_grade(desk, room):
    def percents():
        out = quizgen.gradebook(room.course, out=room.root / "term.csv", force=True).path
        return [row["percent"] for row in rows(out)]

    before = percents()
    write(desk, "", action="save", text=f"due = 2020-01-01\n{QUIZ}", name="r")
    desk.post("/quiz/r/build")
    undo(desk, "Drew", "/changes")
    assert percents() == before
    undo(desk, "new quiz", "/changes")
    assert percents() == before


def test_a_key_goes_back_under_later_work_but_a_question_does_not(desk, room):
    right = room.keys("001")["1a"]
    amend(desk, room, KEY)
    room.hand_in("001", {"1a": right})
    undo(desk, "Amended")
    assert mark_of(room, "001", "1a").score == 1
    amend(desk, room, WORDING)
    room.hand_in("001", {"1a": "7"})
    assert "Ann Example's work" in refused(desk, room, "Amended")


def test_a_mark_on_an_amended_part_must_be_undone_first(desk, room):
    quizgen.mark(room.course, "q", "003", "1a", 0.5)
    amend(desk, room, KEY)
    quizgen.mark(room.course, "q", "001", room.proof, 2)
    desk.enter(desk.row("002"), "1a", "0.25")
    assert "marked an amended part for Bob Sample" in refused(desk, room, "Amended")
    undo(desk, "Bob Sample")
    assert undo(desk, "Amended").status_code == 200
    kept = mark_of(room, "003", "1a"), mark_of(room, "001", room.proof)
    assert [each.score for each in kept] == [0.5, 2]


def test_later_amendments_and_papers_must_be_undone_first(desk, room):
    before = standing(room)
    amend(desk, room, KEY)
    correct(desk, "student", id="002", action="makeup")
    assert "was drawn for Bob Sample since" in refused(desk, room, "Amended")
    undo(desk, "make-up")
    undo(desk, "Amended")
    assert standing(room) == before
    assert "amended or redrawn since" in refused(desk, room, "Undone: Drew a make-up")


@pytest.mark.parametrize("use", ["coded", "uncoded", "marked", "mailed"])
def test_a_make_up_that_is_in_use_stays(desk, room, use):
    correct(desk, "student", id="002", action="makeup")
    code = makeup_of(room, "002")
    if use == "marked":
        quizgen.mark(room.course, "q", "002", "1a", 1, paper=code)
    elif use == "mailed":
        facts = {"letter": "1", "student": "002", "address": "", "content": "", "formats": ()}
        letter = Delivery(what="makeup", code=code, outcome="sent", **facts)
        room.course.records.add("q", DELIVERIES, [letter])
    else:
        room.hand_in("002", keys_of(room, code), code if use == "coded" else "")
    said = refused(desk, room, "make-up")
    assert "Bob Sample" in said
    assert "extend the make-up" in said


def test_work_on_a_paper_that_was_taken_back_is_never_graded_by_another(desk, room):
    quizgen.excuse(room.course, "q", "002")
    correct(desk, "student", id="002", action="makeup")
    correct(desk, "student", id="003", action="makeup")
    bob, cy = makeup_of(room, "002"), makeup_of(room, "003")
    undo(desk, "Bob Sample")
    undo(desk, "Cy Madeup")
    assert desk.get("/quiz/q/download/makeup.zip").status_code == 404
    with pytest.raises(SlipError, match="papers that were taken back"):
        room.hand_in("003", keys_of(room, cy))
    sheet = room.hand_in("002", keys_of(room, bob), bob)
    assert (sheet.code, sheet.score) == (bob, 4)
    correct(desk, "student", id="003", action="makeup")
    assert keys_of(room, makeup_of(room, "003")) != keys_of(room, cy)


def test_after_an_undone_redraw_work_needs_no_code_and_the_next_redraw_is_new(tmp_path, visit):
    room = classroom(tmp_path / "course")
    desk, keys = visit(room), room.keys("001")
    desk.post("/quiz/q/build", how="redraw")
    taken_back = set(quiz_state(room.course, "q").current("own").values())
    undo(desk)
    assert room.hand_in("001", keys).score == 4
    desk.post("/quiz/q/build", how="redraw")
    now = quiz_state(room.course, "q").current("own")
    assert len(now) == 3
    assert not taken_back & set(now.values())
    room.course.close()


@pytest.mark.parametrize("settings", ["", "versions = 2\n"])
def test_a_first_build_is_undone_and_the_edited_quiz_is_built_afresh(tmp_path, visit, settings):
    room = Classroom(tmp_path / "course", f"due = 2020-01-01\n{settings}{QUIZ}")
    desk = visit(room)
    desk.post("/quiz/q/build")
    undo(desk, "Drew")
    assert not list(room.output.rglob("*.ipynb"))
    for page in ("", "/hand-out", "/grid", "/part", "/correct", "/report", "/student?id=001"):
        assert desk.get(f"/quiz/q{page}").status_code == 200
    assert not room.course.records.has_marks("q")
    room.edit("quizzes/q.toml", 'sums"', 'sums"\nparts = ["sum"]')
    assert "no longer match" not in desk.get("/quiz/q").text
    desk.post("/quiz/q/build")
    packed = desk.get("/quiz/q/download/papers.zip", buffered=True).data
    assert len(zipfile.ZipFile(io.BytesIO(packed)).namelist()) == (2 if settings else 3)
    if not settings:
        sheet = room.hand_in("001", room.keys("001"))
        assert (sheet.status, sheet.max_score) == ("graded", 1)
    room.course.close()


def test_a_regrading_after_an_undone_one_judges_afresh(desk, room, visit, monkeypatch):
    correct(desk, "regrade")
    undo(desk)
    tighten(monkeypatch)
    correct(visit(room), "regrade")
    assert mark_of(room, "002", "1a").score == 0


def files(room):
    wanted = [*room.root.glob("*.*"), *room.root.glob("quizzes/*")]
    return {path: path.read_bytes() for path in wanted if path.suffix in (".toml", ".csv", ".txt")}


def write(desk, query="?quiz=q", **fields):
    (version,) = found(r'name="version" value="(.*?)"', desk.get(f"/write{query}"))
    return desk.post(f"/write{query}", version=version, **fields)


EDITS = {
    "roster": lambda desk: confirm(desk, desk.upload("/roster", ("c.txt", "id;name\n4;Di\n"))),
    "settings": lambda desk: desk.post("/settings", title="Other", timezone="Asia/Tokyo"),
    "quiz": lambda desk: write(desk, action="save", text=QUIZ),
    "new quiz": lambda desk: write(desk, "", action="save", text=QUIZ, name="r"),
}


@pytest.mark.parametrize("kind", EDITS)
def test_an_edit_of_the_courses_files_is_undone_and_done_again(room, visit, kind):
    before = files(room)
    assert "/undo" in EDITS[kind](visit(room)).text
    after = files(room)
    assert after != before
    for expected in (before, after, before):
        assert undo(visit(room), listing="/changes").status_code == 200
        assert files(room) == expected


def test_an_edit_is_not_undone_over_a_later_one_or_under_papers(desk, room):
    write(desk, "", action="save", text=QUIZ, name="r")
    desk.post("/quiz/r/build")
    assert "papers of r were built since" in undo(desk, "new quiz", "/changes").text
    desk.post("/settings", title="Other")
    room.edit("course.toml", "Other", "By hand")
    assert "course.toml has been changed since" in undo(desk, "settings").text


def test_a_new_due_time_says_whose_marks_it_moved_and_undoing_moves_them_back(desk, room):
    late = room.write("in/late.csv", "Timestamp,student_id,1a\n2020-01-05 10:00,002,7\n")
    quizgen.grade(room.course, "q", late)
    before, text = room.sheet("002"), (room.root / "quizzes/q.toml").read_text()
    saved = write(desk, action="save", text=f"due = 2020-01-01\nlate_penalty = 0.5\n{text}")
    assert "Bob Sample, q</bdi>: from 3/6 so far to 1.5/6 so far" in saved.text
    assert "from 1.5/6 so far to 3/6 so far" in desk.undo(saved).text
    assert room.sheet("002") == before


@pytest.mark.parametrize("action", ["discard", "remove 0"])
def test_what_is_cut_from_a_draft_comes_back(desk, action):
    cut = write(desk, action=action, text='[[problem]]\nquestion = "Typed just now."\n')
    assert "Typed just now." not in desk.get("/write?quiz=q&text=1").text
    desk.undo(cut)
    assert "Typed just now." in desk.get("/write?quiz=q&text=1").text


@pytest.fixture
def seat(tmp_path):
    """Gives Ann's place at an online quiz that she has opened, as things then stand."""
    room = classroom(tmp_path / "online", "online = { minutes = 30 }\n")
    with closing(open_store(room.course)) as store:

        def now():
            return seat_of(store, Offer(quiz_state(room.course, "q")), "001")

        now.room = room
        yield now
    room.course.close()


def test_a_sitting_is_reopened_and_closed_again_unless_it_was_used(seat, visit):
    desk = visit(seat.room)
    seat().start(time.time())
    seat().hand_in(time.time())
    assert "Reopen the sitting" in desk.get("/quiz/q/student?id=001").text
    done = desk.post("/quiz/q/reopen", id="001", minutes="10")
    assert seat().running(time.time() + 500)
    again = desk.undo(done)
    assert seat().sitting.handed_in
    desk.undo(again)
    seat().save({"1a": Edit("7", Draft().stamp)}, time.time())
    assert "Ann Example has worked on it since" in refused(desk, seat.room, "can work online")
    assert seat().running(time.time()).draft("1a").text == "7"


def test_a_paper_that_is_open_on_the_site_is_not_taken_back(seat, visit):
    desk = visit(seat.room)
    desk.post("/quiz/q/build", how="redraw")
    seat().start(time.time())
    assert "Ann Example has opened paper" in refused(desk, seat.room, "Drew")


PAST = "due = 2020-01-01 10:00:00\n"


@pytest.mark.parametrize("settings", ["", f"{PAST}online = {{ minutes = 30 }}\n"])
def test_no_edit_of_a_quiz_cuts_off_a_student_at_work(seat, visit, settings):
    desk, file = visit(seat.room), seat.room.root / "quizzes/q.toml"
    online = file.read_text()
    closed = online.replace("online = { minutes = 30 }\n", settings)
    write(desk, action="save", text=closed)
    write(desk, action="save", text=online)
    seat().start(time.time())
    for answer in undo(desk), write(desk, action="save", text=closed):
        assert "Ann Example is working online" in answer.text
        assert file.read_text() == online
    assert seat().running(time.time())
    seat().hand_in(time.time())
    assert undo(desk).status_code == 200
    assert file.read_text() == closed


def test_an_extension_is_not_undone_under_a_student_at_work(seat, visit):
    desk = visit(seat.room)
    seat.room.edit("quizzes/q.toml", "online", f"{PAST}online")
    correct(desk, "student", id="001", action="extend", due="2099-01-01T10:00")
    seat().start(time.time())
    assert "Ann Example is working online" in refused(desk, seat.room, "has until")
    assert seat().running(time.time())
