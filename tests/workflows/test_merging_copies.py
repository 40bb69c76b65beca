"""`review merge` takes the records of a TA's copy of the folder."""

import copy
import shutil

import pytest

import quizgen
from quizgen.course.storage.records import SUBMISSIONS
from quizgen.model.submission import Response, Submission
from tests.courses import ROSTER, Classroom


@pytest.fixture
def ta(built, tmp_path):
    built.hand_in("001", built.keys("001"))
    other = copy.copy(built)
    other.root = shutil.copytree(built.root, tmp_path / "ta")
    with quizgen.Course(other.root) as other.course:
        yield other


def merge(into, other, **options):
    return quizgen.review_merge(into.course, "q", other.root / "records.sqlite", **options)


def count(room):
    return room.course.records.run("SELECT count(*) FROM entries")


def test_both_markers_work_is_kept_and_merging_again_does_nothing(built, ta):
    quizgen.mark(built.course, "q", "001", "1a", 0)
    quizgen.mark(ta.course, "q", "001", "1b", 0.5, marker="Tam")
    ta.hand_in("002", ta.keys("002"))
    quizgen.mark(ta.course, "q", "002", "1c", 0)
    quizgen.excuse(ta.course, "q", "003")
    theirs, before = (ta.root / "records.sqlite").read_bytes(), count(built)
    assert len(merge(built, ta, dry_run=True).moves) == 3
    assert count(built) == before
    assert "1 submission and 3 marks" in built.run("review", "merge", "q", ta.root).out
    assert (ta.root / "records.sqlite").read_bytes() == theirs
    assert [row["score"] for row in built.grades().values()] == ["1.5", "3", ""]
    assert built.sheet("003").status == "excused"
    assert len(merge(ta, built).decisions) == 1
    quizgen.mark(built.course, "q", "001", "1b", 2)
    before = count(built)
    assert not merge(built, ta, replace=True).conflicts
    assert (count(built), built.sheet("001").score) == (before, 3)


def test_conflicts_are_listed_and_only_replace_applies_them(built, ta):
    for room, score, due in ((built, 0, "2031-01-01"), (ta, 0.5, "2032-01-01")):
        quizgen.mark(room.course, "q", "001", "1a", score)
        quizgen.extend(room.course, "q", "003", due)
        room.hand_in("002", room.keys("002") | ({} if score else {"1b": "1"}))
    for _ in range(2):
        found = {(each.student, each.label) for each in merge(built, ta).conflicts}
        assert {student for student, _ in found} == {"001", "002", "003"}
        assert (built.sheet("001").score, built.sheet("002").score) == (3, 2)
    assert not merge(built, ta, replace=True).conflicts
    assert (built.sheet("001").score, built.sheet("002").score) == (3.5, 4)


def test_a_mark_on_an_answer_that_has_since_changed_is_never_applied(built, ta):
    quizgen.mark(ta.course, "q", "001", "1b", 0)
    built.hand_in("001", built.keys("001") | {"1b": built.keys("001")["1b"] + "+0"})
    (conflict,) = merge(built, ta, replace=True).conflicts
    assert "has changed" in conflict.message
    assert built.sheet("001").score == 4


def test_a_student_enrolled_only_in_the_copy_comes_once_enrolled_here(built, ta):
    ta.write("roster.csv", ROSTER + "004,Di Late,A\n")
    ta.build()
    ta.hand_in("004", ta.keys("004"))
    assert "Enrol them" in merge(built, ta).conflicts[0].message
    built.write("roster.csv", ROSTER + "004,Di Late,A\n")
    built.build()
    assert merge(built, ta).submissions == 1
    assert built.sheet("004").score == 4


def test_scanned_pages_come_too(built, ta):
    page, crop = ta.course.scans.put(b"page"), ta.course.scans.put(b"crop")
    responses = (Response("1a", "7", image=crop, page=page),)
    work = Submission(source="scan.pdf", student="002", responses=responses, pages=(page,))
    ta.course.records.add("q", SUBMISSIONS, [work])
    merge(built, ta)
    assert [built.course.scans.get(name) for name in (page, crop)] == [b"page", b"crop"]


def test_another_courses_records_are_refused(built, tmp_path):
    other = Classroom(tmp_path / "other")
    assert "another course's" in built.run("review", "merge", "q", other.root).err


@pytest.mark.parametrize(
    ("file", "old", "new", "command"),
    [
        ("problem_bank/own/sums.py", "Number(2 *", "Number(3 *", ["amend", "q", "--yes"]),
        ("quizzes/q.toml", "Quiz", "Quiz", ["build", "q", "--redraw", "--only", "notebook"]),
        ("quizzes/q.toml", "Quiz", "Quiz", ["regrade", "q", "--yes"]),
        ("quizzes/q.toml", "title", "due = 2999-01-01\nlate_penalty = 0.5\ntitle", ["grade", "q"]),
    ],
)
def test_a_correction_made_only_in_the_copy_stops_the_merge(built, ta, file, old, new, command):
    def correct(room):
        room.edit(file, old, new)
        assert room.run(*command).status == 0

    correct(ta)
    quizgen.excuse(ta.course, "q", "002")
    before = count(built)
    assert "nothing was merged" in built.run("review", "merge", "q", ta.root).err
    assert count(built) == before
    assert built.run("review", "merge", "q", ta.root, "--as-recorded", "--dry-run").status == 0
    correct(built)
    merge(built, ta)
    assert built.sheet("002").status == "excused"
    assert built.sheet("001").score == ta.sheet("001").score


@pytest.mark.parametrize(
    "decide",
    [
        lambda course: quizgen.excuse(course, "q", "003"),
        lambda course: quizgen.extend(course, "q", "003", "2020-01-01"),
    ],
)
def test_a_decision_from_before_a_makeup_does_not_fall_on_it(built, ta, decide):
    decide(ta.course)
    quizgen.makeup(built.course, "q", ["003"])
    merged = merge(built, ta)
    assert not merged.decisions
    assert "given a make-up here" in merged.conflicts[0].message
    assert len(merge(built, ta, replace=True).decisions) == 1
