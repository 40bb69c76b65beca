"""Scans of a shared version, whose pages do not name their student."""

import pytest

import quizgen
from tests.sittings import ANN, BOB, CY, ROSTER, Sitting, full, without_code

PHOTOCOPY = "students/version-A.pdf"


@pytest.fixture
def room(tmp_path):
    sitting = Sitting(tmp_path, versions=1)
    yield sitting
    sitting.course.close()


def absent(room, *students):
    for student in students:
        quizgen.excuse(room.course, "q", student)


def reasons(room):
    return [each.submission.doubts[0].reason for each in room.unmatched()]


def test_pages_follow_their_copy_number_in_any_order_and_any_run(room):
    (a1, a2), (b1, b2) = room.written(ANN, "A"), room.written(BOB, "B")
    room.scan_in(a1, b2)
    assert (room.sheet(ANN).missing_pages, reasons(room)) == ((2,), ["unmatched"])
    assert room.doubts(ANN) == ["near_id"]
    room.scan_in(b1, a2)
    absent(room, CY)
    assert [room.readings(ANN), room.readings(BOB)] == [full("A"), full("B")]
    assert (room.doubts(ANN), room.unmatched()) == ([], [])
    sources = [each.submission.source for each in quizgen.show(room.course, "q", BOB).attempts]
    assert [each.rpartition("stack")[2] for each in sources] == ["0.pdf, page 2", "1.pdf, page 1"]


@pytest.mark.parametrize("digits", ["", "4 71", "5555"])
def test_a_copy_with_no_usable_id_is_listed_once_and_assigned_whole(room, digits):
    (copy,) = room.scan_in(*room.written(CY, digits=digits)[::-1]).unmatched
    assert (copy.submission.scan_info.number, len(copy.submission.pages)) == (1, 2)
    quizgen.assign(room.course, "q", copy.id, CY)
    assert (room.readings(CY), room.doubts(CY), room.unmatched()) == (full(), [], [])


def test_a_page_that_a_person_adds_is_not_a_second_copy(room):
    absent(room, ANN, BOB)
    first, second = room.written(CY)
    (lost,) = room.scan_in(first, without_code(second)).unmatched
    quizgen.assign(room.course, "q", lost.id, CY, page=2)
    assert (room.readings(CY), room.doubts(CY), room.unmatched()) == (full(), [], [])


def test_two_copies_with_one_id_go_to_nobody(room):
    room.scan_in(*room.written(ANN, "A"), *room.written(BOB, "B", digits=ANN))
    assert (room.readings(ANN), reasons(room)) == ([], ["same_id"] * 2)
    quizgen.assign(room.course, "q", room.unmatched()[1].id, BOB)
    assert [room.readings(ANN), room.readings(BOB)] == [full("A"), full("B")]


def test_a_classmates_id_does_not_take_over_their_earlier_work(room):
    absent(room, ANN, BOB)
    room.scan_in(*room.written(CY, "C"))
    assert room.doubts(CY) == []
    room.scan_in(*room.written(BOB, "B", digits=CY))
    assert (room.readings(CY), room.doubts(CY)) == (full("C"), ["same_id"])
    assert reasons(room) == ["same_id"]


def test_an_id_one_slip_from_an_absentees_needs_confirming(room):
    absent(room, CY)
    room.scan_in(*room.written(BOB, digits=ANN))
    for label in room.marks(ANN):
        quizgen.mark(room.course, "q", ANN, label, 0)
    assert room.doubts(ANN) == ["near_id"]
    quizgen.excuse(room.course, "q", BOB)
    assert room.doubts(ANN) == []
    quizgen.excuse(room.course, "q", BOB, undo=True)
    quizgen.assign(room.course, "q", "stack0.pdf, page 1", BOB)
    assert (room.readings(BOB), room.doubts(BOB), room.sheet(ANN).pages) == (full(), [], ())
    assert room.sheet(ANN).status != "graded"


def test_an_absentees_id_needs_confirming_however_unlike_the_writers_it_is(room):
    room.scan_in(*room.written(ANN, digits=CY), *room.written(BOB))
    assert (room.sheet(CY).status, room.doubts(CY)) == ("review", ["near_id"])


@pytest.mark.parametrize("file", [PHOTOCOPY, "print.pdf"])
def test_the_later_pages_of_photocopies_wait_for_a_person(room, file):
    (a1, a2), (c1, c2) = (room.written(each, file=file) for each in (ANN, CY))
    room.scan_in(a1, c2, c1, a2)
    assert [room.sheet(each).missing_pages for each in (ANN, CY)] == [(2,), (2,)]
    assert reasons(room) == ["stack_order"] * 2
    quizgen.assign(room.course, "q", room.unmatched()[0].id, CY)
    assert (room.readings(CY), room.sheet(ANN).missing_pages) == (full(), (2,))


def test_a_rescan_replaces_a_later_page_only_along_with_its_first(room):
    absent(room, ANN, BOB)
    room.scan_in(*room.written(CY, "A"))
    room.scan_in(*room.written(CY, "B"))
    pages = room.sheet(CY).pages
    assert (room.readings(CY), room.doubts(CY), len(pages)) == (full("B"), [], 2)
    room.scan_in(room.written(CY)[1])
    assert (room.sheet(CY).pages, reasons(room)) == (pages, ["unmatched"])


def test_an_upload_is_its_uploaders_unless_the_grid_disputes_that(room):
    pages = room.written(ANN, digits="", file=PHOTOCOPY)
    room.grade(room.scanned(*pages, name="ann_101_555_quiz.pdf"))
    room.grade(room.scanned(*room.written(CY, file=PHOTOCOPY), name="bob_102_556_quiz.pdf"))
    assert (room.readings(ANN), room.doubts(ANN)) == (full(), [])
    assert (room.doubts(BOB), room.readings(CY)) == (["other_id"], [])


def test_ids_that_share_their_letters_have_a_grid(tmp_path):
    room = Sitting(
        tmp_path, versions=1, roster=ROSTER.replace("\n4", "\ns4").replace("\n9", "\ns9")
    )
    room.scan_in(*room.written(CY))
    assert room.readings(f"s{CY}") == full()
    room.course.close()
