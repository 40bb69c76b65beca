"""Grading scans of papers that bear their students' names."""

import io
import shutil
import subprocess
import sys
import zipfile

import pypdfium2
import pytest

import quizgen
from quizgen.submissions import folders
from tests.render.pages import page_texts
from tests.sittings import ANN, BOB, CY, Sitting, full, without_code


@pytest.fixture
def room(tmp_path):
    sitting = Sitting(tmp_path / "course")
    yield sitting
    sitting.course.close()


def test_a_shuffled_stack_is_sorted_and_grading_it_again_changes_nothing(room):
    (a1, a2), (b1, b2) = room.written(ANN, "A"), room.written(BOB, "C")
    stack = room.scanned(b2, room.back(), a2[::-1, ::-1], b1, a1, name=f"IMG_{CY}.pdf")
    first = room.grade(stack)
    assert (first.added, first.unmatched) == (4, ())
    assert [room.readings(each) for each in (ANN, BOB, CY)] == [full("A"), full("C"), []]
    marks, kept = room.marks(ANN), {path.name for path in room.course.scans.folder.iterdir()}
    assert room.sheet(ANN).pages == (marks["1a"].page, marks["2a"].page)
    assert {marks["1a"].image, marks["1c"].image, *room.sheet(ANN).pages} <= kept

    shutil.rmtree(room.root / "build")
    again = room.grade(room.root / "in", room.course.scans.folder)
    assert (again.added, again.sheets) == (0, first.sheets)
    assert {path.name for path in room.course.scans.folder.iterdir()} == kept


def test_progress_counts_the_pages_of_a_scan(room):
    seen = []

    def progress(steps, title, total=None):
        for step in steps:
            if title == "Reading":
                seen.append((total, any(room.course.scans.folder.glob("*.jpg"))))
            yield step

    files = room.scanned(*room.written(ANN), room.back()), room.table(BOB, {"1a": "3"})
    quizgen.grade(room.course, "q", *files, progress=progress)
    assert seen == [(4, False), (4, True), (4, True), (4, True)]


def test_a_missing_page_is_reported_until_it_is_scanned(room):
    first, second = room.written(ANN)
    result = room.run("grade", "q", room.scanned(second))
    assert f"Missing pages: {ANN} 1" in " ".join(result.out.split())
    assert room.readings(ANN) == ["missing_page"] * 3 + ["handwritten"]
    room.scan_in(first)
    assert (room.readings(ANN), room.sheet(ANN).missing_pages) == (full(), ())


def test_a_later_scan_replaces_a_page_but_does_not_erase_it(room):
    room.scan_in(*room.written(ANN, "A"))
    room.scan_in(room.written(ANN, "B")[0])
    assert (room.readings(ANN), len(room.sheet(ANN).pages)) == (full("B"), 2)
    room.scan_in(room.copy(ANN)[0].page)
    assert [room.marks(ANN)[label].reason for label in ("1a", "1c")] == ["doubled_page"] * 2


@pytest.mark.parametrize(("letter", "in_review"), [("A", False), ("B", True)])
def test_doubled_pages_go_to_review_where_they_differ(room, letter, in_review):
    room.scan_in(*room.written(ANN, "A"), room.written(ANN, letter)[0])
    marks = room.marks(ANN)
    assert (marks["1a"].reason, marks["1c"].open) == ("doubled_page", in_review)
    assert len(room.sheet(ANN).pages) == 3
    quizgen.withdraw(room.course, "q", "stack0.pdf, page 3")
    assert room.readings(ANN) == full("A")


def test_an_absent_students_paper_is_not_a_zero(room):
    room.grade(room.scanned(*(each.page for each in room.copy(ANN)), name=f"{ANN}.pdf"))
    assert (room.sheet(ANN).status, room.doubts(ANN)) == ("review", ["untouched"])
    quizgen.withdraw(room.course, "q", f"{ANN}.pdf, page 1")
    assert room.sheet(ANN).status == "missing"


def test_a_stack_that_was_graded_by_mistake_is_withdrawn_whole(room):
    room.scan_in(*room.written(ANN))
    quizgen.mark(room.course, "q", ANN, "1a", 1)
    before = room.grade().sheets
    assert room.grade(room.output / "print.pdf").sheets != before
    assert room.run("withdraw", "q", "print.pdf").status == 0
    assert room.grade().sheets == before


@pytest.mark.parametrize("share", [0.15, 1])
def test_a_box_that_the_scan_does_not_show_is_not_a_blank(room, share):
    first, second = room.written(ANN)
    box = room.region(ANN, "1b")
    left, top, right, bottom = box.x + 60, box.y - 5, box.x + 60 + share * box.w, box.y + box.h + 5
    first[int(3 * top) : int(3 * bottom), int(3 * left) : int(3 * right)] = 255
    room.scan_in(first, second)
    hidden = room.marks(ANN)["1b"]
    assert (hidden.open, "covered" in hidden.message) == (True, True)


def test_a_cameras_file_name_is_not_taken_for_an_uploader(tmp_path):
    roster = f"Student,ID,SIS User ID\nAnn,101,{ANN}\nBob,102,{BOB}\n"
    room = Sitting(tmp_path, roster=roster)
    assert {each.student.lms_id for each in room.grade().sheets} == {"101", "102"}
    room.scan_in(*room.written(ANN), name="IMG_20270914_101530_HDR.pdf")
    assert (room.readings(ANN), room.doubts(ANN)) == (full(), [])
    room.course.close()


def test_our_own_files_are_skipped_in_a_walk(room):
    room.build(only=["pdf", "key"])
    results = room.grade(room.output)
    assert (results.added, results.unmatched) == (0, ())


def test_foreign_pages_are_kept_and_listed(room, tmp_path):
    room.write("quizzes/r.toml", (room.root / "quizzes/q.toml").read_text())
    quizgen.build(room.course, "r", only=["pdf"])
    other = Sitting(tmp_path / "other", secret=b"two")
    pages = room.copy(ANN, file=f"../r/students/{ANN}.pdf")[0], other.copy(ANN)[0]
    other.course.close()
    results = room.scan_in(*(each.page for each in pages), room.back(9))
    found = [each.submission for each in results.unmatched]
    assert [each.doubts[0].reason for each in found] == ["unknown_paper", "no_code"]
    assert all(room.course.scans.get(each.pages[0]) for each in found)
    assert {sheet.status for sheet in results.sheets} == {"missing"}


def test_a_page_with_no_readable_code_is_assigned_and_then_read(room):
    first, second = room.written(ANN, "B")
    stack = room.scanned(without_code(first), second, turns=2)
    (lost,) = room.grade(stack).unmatched
    assert "has no page 7" in room.run("assign", "q", lost.id, ANN, "--page", 7).err
    assert room.run("assign", "q", lost.id, ANN, "--page", 1).status == 0
    assert (room.readings(ANN), room.unmatched()) == (full("B"), [])
    assert (room.grade(stack).added, room.unmatched()) == (0, [])


def test_a_page_assigned_as_the_wrong_page_is_not_read_as_it(room):
    (lost,) = room.scan_in(without_code(room.written(ANN)[1])).unmatched
    quizgen.assign(room.course, "q", lost.id, ANN, page=1)
    assert room.readings(ANN) == ["handwritten"] * 3 + ["missing_page"]


def test_a_written_back_stays_with_its_sheet_only_in_a_two_sided_scan(room):
    (a1, a2), (b1, b2) = room.written(ANN), room.written(BOB)
    assert room.scan_in(a1, room.back(), a2, room.back(9)).unmatched == ()
    assert (len(room.sheet(ANN).pages), room.marks(ANN)["1b"].open) == (3, True)
    (loose,) = room.scan_in(b1, b2, room.back(9)).unmatched
    assert room.readings(BOB) == full()
    quizgen.assign(room.course, "q", loose.id, BOB)
    assert (len(room.sheet(BOB).pages), room.marks(BOB)["1b"].open) == (3, True)


def test_students_upload_scans_larger_than_any_notebook(room, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FILE_MB", 0.01)
    with zipfile.ZipFile(download := room.root / "download.zip", "w") as archive:
        archive.write(room.scanned(*room.written(ANN)), "ann_101_555_quiz.pdf")
        archive.write(room.scanned(room.written(CY)[0]), "bob_102_556_quiz.pdf")
        archive.write(room.scanned(room.back(9)), "cy_103_557_quiz.pdf")
        archive.writestr("broken.pdf", b"%PDF-1.7 and no more")
    (broken,) = room.grade(download).unmatched
    assert "damaged" in broken.submission.doubts[0].message
    assert room.readings(ANN) == full()
    assert (room.doubts(BOB), room.doubts(CY)) == (["other_paper"], ["no_code"])
    assert len(room.sheet(CY).pages) == 1


def test_a_paper_is_read_after_its_wording_was_amended(room):
    pages = room.written(ANN, "B")
    room.edit("problem_bank/own/sums.py", "Double it.", "Double it. " + "Take care. " * 30)
    quizgen.amend(room.course, "q")
    room.scan_in(*pages)
    marks = room.marks(ANN)
    assert all(marks[label].open and marks[label].image for label in ("1a", "2a"))
    assert marks["1c"].open or marks["1c"].answer == "B"


def test_feedback_ends_with_the_students_own_pages_and_their_marks(room):
    room.scan_in(*room.written(ANN), *room.written(BOB))
    quizgen.mark(room.course, "q", ANN, "1a", retype=room.keys(ANN)["1a"])
    quizgen.mark(room.course, "q", ANN, "2a", 0.5, comment="Say #why $here$.")
    assert (room.marks(ANN)["1a"].score, room.sheet(ANN).status) == (1, "graded")
    pdf = quizgen.feedback(room.course, "q")[0].read_bytes()
    assert "Add them." in page_texts(pdf)[0]
    assert all(words in page_texts(pdf)[-1] for words in ("2a", "0.5 / 1", "Say #why $here$."))
    with pypdfium2.PdfDocument(io.BytesIO(pdf)) as document:
        things = (each for page in document for each in page.get_objects())
        pictures = [bytes(t.get_data()) for t in things if isinstance(t, pypdfium2.PdfImage)]
    assert pictures == [room.course.scans.get(name) for name in room.sheet(ANN).pages]


def test_without_the_extra_a_scan_waits_and_the_rest_is_graded(room):
    stack = room.scanned(*room.written(ANN))
    script = "import sys; sys.modules['cv2'] = None; from quizgen.cli import main; main()"
    command = [sys.executable, "-c", script, "grade", "q", stack, room.table(BOB, {"1a": "3"})]
    alone = subprocess.run(command[:-1], cwd=room.root, capture_output=True, text=True, check=False)
    assert (alone.returncode, ".[scan]" in alone.stderr, room.unmatched()) == (1, True, [])
    result = subprocess.run(command, cwd=room.root, capture_output=True, text=True, check=True)
    assert ".[scan]" in result.stdout
    assert (len(room.unmatched()), room.marks(BOB)["1a"].answer) == (1, "3")
    assert (room.grade(stack).unmatched, room.readings(ANN)) == ((), full())
