import csv
import datetime

import openpyxl
import pytest

import quizgen
from tests.courses import PROOF, QUIZ, rows


@pytest.fixture
def proofs(room):
    """Part 2a is open for all three, and 001 and 002 wrote the same."""
    room.write("quizzes/q.toml", QUIZ + PROOF)
    room.build()
    for student, proof in (("001", "=By  induction"), ("002", "=By induction"), ("003", "Clear")):
        room.hand_in(student, {"2a": proof})
    return room


def export(room, *options):
    (room.root / "sheet.csv").unlink(missing_ok=True)
    result = room.run("review", "export", "q", "--out", "sheet.csv", *options)
    assert result.status == 0, result
    return rows(room.root / "sheet.csv")


def save(room, table, *edits, name="marked.csv", **dialect):
    with (room.root / name).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]), **dialect)
        writer.writeheader()
        writer.writerows(row | edit for row, edit in zip(table, edits, strict=False))
    return room.root / name


def merge(room, *files, **options):
    return quizgen.review_merge(room.course, "q", *files, **options)


def proof_scores(room):
    return [row["2a"] for row in room.grades().values()]


def test_identical_answers_are_marked_once_and_merging_twice_changes_nothing(proofs):
    table = export(proofs)
    assert [row["students"] for row in table] == ["002, 001", "003"]
    assert (table[0]["rubric"], table[0]["prompt"] + table[0]["question"]) == (
        "[1] Start.\n[1] Finish.",
        "Prove it.",
    )
    edits = {"score": "1,5", "comment": "No base case", "marker": "ta"}, {"score": " 0 "}
    sheet = save(proofs, table, *edits, delimiter=";")
    assert "001  Ann Example  0/6 so far -> 1.5/6" in proofs.run("review", "merge", "q", sheet).out
    assert proof_scores(proofs) == ["1.5", "1.5", "0"]
    assert proofs.sheet("002").marks[-1].comment == "No base case"
    again = merge(proofs, sheet)
    assert (again.decisions, again.conflicts, again.unchanged) == ([], [], 3)
    assert export(proofs) == []


def test_a_section_sheet_marks_only_that_section(proofs):
    merge(proofs, save(proofs, export(proofs, "--section", "b", "--part", "2A"), {"score": 2}))
    assert proof_scores(proofs) == ["2", "", ""]
    assert export(proofs, "--part", "1a") == []


def test_a_workbook_goes_round_and_is_not_exported_over(proofs):
    path = quizgen.review_export(proofs.course, "q").path
    book = openpyxl.load_workbook(path)
    assert (book.active["B2"].value, book.active["B2"].data_type) == ("=By induction", "s")
    book.active["F2"], book.active["F3"] = 2, datetime.date(2027, 1, 2)
    book.save(path)
    assert "row 3: the spreadsheet turned" in proofs.run("review", "merge", "q", path).err
    book.active["F3"].value, book.active["F3"].number_format = 0.5, "General"
    book.active.insert_rows(1)
    book.save(path)
    assert "not been merged" in proofs.run("review", "export", "q").err
    merge(proofs, path)
    assert proof_scores(proofs) == ["2", "2", "0.5"]
    assert quizgen.review_export(proofs.course, "q").rows == 0


@pytest.mark.parametrize(
    "edit", [*({"score": s} for s in ("2.5", "-1", "1/2", "nan")), {"score": 1, "item": "r1"}]
)
def test_one_bad_row_stops_everything(proofs, edit):
    result = proofs.run("review", "merge", "q", save(proofs, export(proofs), {"score": 2}, edit))
    assert result.status == 1
    assert "marked.csv, row 3" in result.err
    assert proof_scores(proofs) == ["", "", ""]


def test_sheets_that_disagree_apply_only_where_they_agree(proofs):
    table = export(proofs)
    one = save(proofs, table, {"score": 2}, {"score": 1, "comment": "Thin"}, name="one.csv")
    two = save(proofs, table, {"score": 0}, {"score": 1, "comment": "Why?"}, name="two.csv")
    assert [each.student for each in merge(proofs, one, two).conflicts] == ["002", "001"]
    assert proof_scores(proofs) == ["", "", "1"]
    assert proofs.sheet("003").marks[-1].comment == "Thin\nWhy?"


def test_later_marks_and_changed_answers_are_conflicts(proofs):
    sheet = save(proofs, export(proofs), {"score": 2}, {"score": 2})
    quizgen.mark(proofs.course, "q", "001", "2a", 1, marker="prof")
    proofs.hand_in("003", {"2a": "Second thoughts"})
    said = {each.student: each.message for each in merge(proofs, sheet).conflicts}
    assert "prof has meanwhile marked" in said["001"]
    assert "answer to 2a has changed" in said["003"]
    assert proof_scores(proofs) == ["1", "2", ""]
    merge(proofs, sheet, replace=True)
    assert proof_scores(proofs) == ["2", "2", ""]


def test_a_comment_alone_is_not_shown_to_the_student(proofs):
    merged = merge(proofs, save(proofs, export(proofs), {"comment": "Ask the professor"}))
    assert (merged.decisions, len(merged.notes)) == ([], 1)


def by_pen(*scores, **more):
    titles = "1a (out of 1)", "1b (out of 2)", "1c (out of 1)"
    return dict(zip(titles, scores, strict=False)) | more


def test_a_quiz_marked_by_pen(built):
    grid = export(built, "--pen")
    assert [row["student_id"] for row in grid] == ["002", "003", "001"]
    sheet = save(built, grid, by_pen(1, 2, 0, student_id=2), by_pen(1), {})
    merge(built, sheet)
    outcomes = [(row["status"], row["score"]) for row in built.grades().values()]
    assert outcomes == [("missing", ""), ("graded", "3"), ("review", "1")]
    assert merge(built, sheet).decisions == []
    assert len(merge(built, save(built, grid, by_pen(0))).conflicts) == 1
    merge(built, save(built, export(built, "--pen"), by_pen(0)))
    assert built.sheet("002").score == 2
    swapped = save(built, grid, by_pen(1, paper=grid[1]["paper"]))
    assert "is 003's" in built.run("review", "merge", "q", swapped).err
    other = save(built, grid, by_pen(1, export="week02 #3"))
    assert "exported for" in built.run("review", "merge", "q", other).err


def test_shared_versions_by_pen_in_a_grid_of_ones_own(room):
    room.write("quizzes/q.toml", "versions = 2\n" + QUIZ)
    room.build()
    grid = room.write("own.csv", "Marks\n\nID\tVersion\t1(a)\tQ1b /2\n1\tb\t1\t.5\n2\t\t1\t1\n")
    assert "row 5: put the code or version" in room.run("review", "merge", "q", grid).err
    room.edit("own.csv", "2\t\t", "2\tVersion B\t")
    merge(room, grid)
    assert (room.paper("001").holder, room.sheet("001").score) == ("B", 1.5)
    assert [row["students"] for row in export(room)] == ["002", "001"], "paper is never grouped"
    room.edit("own.csv", "\tb\t", "\ta\t")
    assert {each.student for each in merge(room, grid).conflicts} == {"001"}


def test_comments_in_a_grid(built):
    merge(built, built.write("own.csv", "id,1a,1a comment\n001,5E-01,Show your work\nTotal,9,\n"))
    assert built.sheet("001").marks[0].comment == "Show your work"
    built.edit("own.csv", "1a comment", "Comments")
    assert "which part" in built.run("review", "merge", "q", "own.csv").err


def test_pen_marks_do_not_override_work_that_came_since(built):
    grid = export(built, "--pen")
    built.hand_in("002", built.keys("002"))
    assert len(merge(built, save(built, grid, by_pen(0, 2))).conflicts) == 1
    assert built.sheet("002").score == 4
