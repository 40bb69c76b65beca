"""What one command saves for the next never changes a result."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import quizgen
from quizgen import memo
from quizgen.course.quizzes.plan import Plan
from quizgen.grading.marks import markbook
from quizgen.grading.state import quiz_state
from quizgen.render.html.feedback import FeedbackPages
from quizgen.render.html.pages import markdown_html
from quizgen.render.look import Look
from quizgen.render.markdown import PARSER
from quizgen.workflows.building.paper_files import files_are_current
from quizgen.workflows.corrections.restore import look_into
from tests.courses import Classroom, rows, tighten

MEMOS = ".sheets", ".outlines", ".notebooks", ".feedback"


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path / "c")
    room.build()
    for student in ("001", "002"):
        text = (room.output / f"students/{student}.ipynb").read_text(encoding="utf-8")
        key = room.keys(student)["1a"]
        room.write(f"in/{student}.ipynb", text.replace("Answer 1a: ", f"Answer 1a: {key}"))
    grade(room, room.root / "in")
    return room


def grade(room, *paths):
    with quizgen.Course(room.root) as course:
        return quizgen.grade(course, "q", *paths, yes=True)


def results(room):
    return {path: path.read_bytes() for path in (room.output / "grades").rglob("[!.]*.*")}


def from_scratch(room):
    shutil.rmtree(room.output / "grades")
    for name in MEMOS:
        (room.output / name).unlink(missing_ok=True)
    grade(room)
    return results(room)


def test_each_correction_leaves_the_files_that_a_fresh_start_would(room):
    def amend():
        room.edit("quizzes/q.toml", "[[problem]]", "[[problem]]\npoints = 8")
        quizgen.amend(room.course, "q")

    def reword():
        room.edit("problem_bank/own/sums.py", "Add them.", "Take their total.")
        quizgen.amend(room.course, "q", dry_run=True)
        quizgen.amend(room.course, "q")

    def restyle():
        room.write("templates/feedback_pieces.html", PIECES)
        grade(room)

    for correct in (
        lambda: quizgen.mark(room.course, "q", "001", "1b", 1, comment="Très bien 𝜃\r\nAgain."),
        lambda: quizgen.void(room.course, "q", "1c"),
        amend,
        reword,
        lambda: quizgen.extend(room.course, "q", "003", "2999-01-01"),
        restyle,
    ):
        before = results(room)
        correct()
        assert before != results(room) == from_scratch(room)


PIECES = "{% macro question(v) %}Q{% endmacro %}{% macro part(p, withheld) %}P{% endmacro %}"


def test_a_page_that_someone_edited_is_not_reused(room):
    page = room.output / "grades/feedback/001.html"
    page.write_bytes(b"Hello" + page.read_bytes())
    quizgen.void(room.course, "q", "1c")
    assert results(room) == from_scratch(room)


def test_a_hard_link_to_a_page_keeps_the_old_one(room):
    page, kept = room.output / "grades/feedback/001.html", room.root / "kept.html"
    kept.hardlink_to(page)
    before = page.read_bytes()
    quizgen.void(room.course, "q", "1c")
    assert kept.read_bytes() == before != page.read_bytes()
    assert results(room) == from_scratch(room)


def test_a_few_changes_in_a_large_class_are_right_though_no_memo_is_saved(room, monkeypatch):
    monkeypatch.setattr(memo, "_WORTH_SAVING", 1.1)
    saved = (room.output / ".sheets").read_bytes()
    for student, score in (("001", 1), ("002", 1), ("001", 0.5)):
        with quizgen.Course(room.root) as course:
            quizgen.mark(course, "q", student, "1b", score)
    assert (room.output / ".sheets").read_bytes() == saved
    assert results(room) == from_scratch(room)


def test_a_failure_while_writing_leaves_no_page_that_is_out_of_date(room, monkeypatch):
    monkeypatch.setattr(FeedbackPages, "page", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        quizgen.void(room.course, "q", "1c")
    assert not list((room.output / "grades/feedback").iterdir())


def test_a_notebook_is_read_again_when_it_or_the_class_changes(room):
    assert grade(room, room.root / "in").repeated == 2
    room.edit("in/001.ipynb", "Answer 1a: ", "Answer 1a: 7+")
    room.write("in/777.ipynb", '{"cells": [{"source": "Answer 1a: 5"}]}')
    graded = grade(room, room.root / "in")
    assert graded.sheets[0].marks[0].answer.startswith("7+")
    assert len(graded.unmatched) == 1
    room.edit("roster.csv", "003,", "777,")
    assert [each.student for each in grade(room, room.root / "in").intake.new] == ["777"]


def test_a_corrected_solution_rewrites_the_keys_and_not_the_papers(room):
    room.build(only=["notebook", "key"])
    paper, key = (room.output / folder / "001.ipynb" for folder in ("students", "keys"))
    written = paper.stat().st_mtime_ns
    room.edit("problem_bank/own/sums.py", "Add them.", "Take their total.")
    quizgen.amend(room.course, "q")
    assert "Take their total." in key.read_text(encoding="utf-8")
    assert paper.stat().st_mtime_ns == written
    room.edit("problem_bank/own/sums.py", "Double it.", "Take it twice.")
    quizgen.amend(room.course, "q")
    assert "Take it twice." in paper.read_text(encoding="utf-8")


def test_a_corrected_solution_adds_up_no_sheet_again(room, monkeypatch):
    room.edit("problem_bank/own/sums.py", "Add them.", "Take their total.")
    monkeypatch.setattr(markbook, "sheets_of", lambda *_: 1 / 0)
    with quizgen.Course(room.root) as course:
        assert quizgen.amend(course, "q", dry_run=True) == quizgen.amend(course, "q") == []
    assert b"Take their total." in results(room)[room.output / "grades/feedback/001.html"]


def test_with_no_keys_built_a_corrected_solution_leaves_the_papers_unless_they_are_stale(tmp_path):
    room = Classroom(tmp_path / "c")
    room.build(only=["notebook"])
    paper = room.output / "students/001.ipynb"
    for old, new, retitled in ("Add them.", "Total them.", False), ("Total them.", "Sum.", True):
        room.edit("problem_bank/own/sums.py", old, new)
        if retitled:
            room.edit("quizzes/q.toml", 'title = "', 'title = "Second ')
        with quizgen.Course(room.root) as course:
            quizgen.amend(course, "q")
            assert files_are_current(quiz_state(course, "q"))
        assert ("Second " in paper.read_text(encoding="utf-8")) == retitled


def test_papers_from_a_dry_run_are_used_unless_the_quiz_has_changed_since(room, monkeypatch):
    room.edit("quizzes/q.toml", "[[problem]]", "[[problem]]\npoints = 8")
    with quizgen.Course(room.root) as course:
        quizgen.amend(course, "q", dry_run=True)
        room.edit("quizzes/q.toml", "points = 8", "points = 12")
        shown = quizgen.amend(course, "q", dry_run=True)
        monkeypatch.setattr(Plan, "amended", lambda *_: 1 / 0)
        assert quizgen.amend(course, "q") == shown
    assert [move.after.max_score for move in shown] == [12, 12]


def test_damaged_memos_only_cost_time(room):
    before = results(room)
    for name in MEMOS:
        (room.output / name).write_bytes((room.output / name).read_bytes()[:-9])
    assert grade(room, room.root / "in").repeated == 2
    assert results(room) == before


WORDS = [
    *"a,|*_\"'-#>.()[]`<",
    " ",
    " ",
    "\n",
    " 1",
    "a 23 ",
    "a 4.5. ",
    "| -6 ",
    "\n|-|-|\n",
    "&#",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=16).map("".join))
def test_numbers_set_apart_from_the_parse_come_back_as_markdown_has_them(text):
    assert markdown_html(Look(), text) == PARSER.render(text).rstrip()


def test_a_correction_holds_each_unchanged_mark_only_once(room):
    with quizgen.Course(room.root) as course:
        for dry_run in (True, False):
            move = quizgen.void(course, "q", "1a", dry_run=dry_run)[0]
            pairs = zip(move.before.marks, move.after.marks, strict=True)
            assert [old.label for old, new in pairs if old is not new] == ["1a"]


def test_a_restored_copy_that_judged_the_same_work_otherwise_gives_its_own_marks(room, monkeypatch):
    table = room.table("003", room.keys("003") | {"1b": "7"})
    copy = shutil.copytree(room.root, room.root.with_name("copy"))
    with monkeypatch.context() as there, quizgen.Course(copy) as course:
        tighten(there)
        quizgen.grade(course, "q", table, yes=True)
    assert grade(room, table).sheets[2].score == 2
    assert look_into(room.course, copy / "records.sqlite").differences.keys() == {"q"}
    quizgen.restore(room.course, copy / "records.sqlite")
    assert room.grades()["003"]["score"] == "0"


def test_a_corrected_key_reaches_a_makeup_whose_files_are_the_only_ones(room):
    shutil.rmtree(room.output)
    keys = quizgen.makeup(room.course, "q", ["003"]) / "keys"
    before, pdf = int(rows(keys / "answers.csv")[0]["answer"]), (keys / "003.pdf").read_bytes()
    room.edit("problem_bank/own/sums.py", "Number(self.a + self.b,", "Number(self.a + self.b + 1,")
    quizgen.amend(room.course, "q")
    assert int(rows(keys / "answers.csv")[0]["answer"]) == before + 1
    assert (keys / "003.pdf").read_bytes() != pdf
