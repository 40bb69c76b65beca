"""The grid for papers that were marked by pen."""

from flask import Blueprint, abort, request, url_for

from quizgen.grading.decisions.hand_marks import HandMark, give_marks
from quizgen.grading.marks.scores import read_score
from quizgen.grading.review.pen_grid import ScoreBox, StudentRow, find_students, row_of
from quizgen.grading.state import QuizState
from quizgen.model.marks import format_points
from quizgen.model.part_names import label_order
from quizgen.web.desk.acting import perform
from quizgen.web.desk.changes import take_back
from quizgen.web.desk.pages import (
    fragment,
    named_quiz,
    packed,
    page,
    posted_parts,
    sheet_named,
)
from quizgen.web.desk.review import part_of

views = Blueprint("grid", __name__, url_prefix="/quiz/<name>/grid")

_ROWS = 20


@views.get("")
def table(name: str) -> str:
    state, find = named_quiz(name), request.args.get("find", "")
    students = find_students(state, find)
    start = min(max(request.args.get("start", 0, int), 0), max(len(students) - 1, 0))
    # A paper's code says which paper, as well as whose.
    code = find if len(students) == 1 and find.strip().upper() in state.papers else ""
    rows = [row_of(state, student, code) for student in students[start : start + _ROWS]]
    return page(
        "grid",
        state,
        rows=[(row, _data(row)) for row in rows],
        labels=_labels(state, rows),
        find=find,
        start=start,
        step=_ROWS,
        found=len(students),
        shared=bool(state.history.shared),
    )


@views.get("/row")
def row(name: str) -> dict[str, object]:
    return _data(_row(named_quiz(name), request.args["student"], request.args["paper"]))


@views.get("/key")
def key(name: str) -> str:
    found = _row(named_quiz(name), request.args["student"], request.args["paper"])
    return fragment("key", row=found)


@views.post("")
def save(name: str) -> dict[str, object]:
    state, seen = named_quiz(name), posted_parts()[0]
    student, part = sheet_named(state, seen.student).student, part_of(state, seen)
    typed, where = request.form["score"].strip(), f"{student.name or student.id}, {part.label}"
    score = read_score(typed, part.points, where) if typed else None
    given, place = (
        HandMark(score, remove=score is None),
        url_for(".table", name=name, find=student.id),
    )
    done = perform(state, lambda state: give_marks(state, [seen], given), place)
    return _data(_row(named_quiz(name), student.id, seen.code)) | {"change": done.number}


@views.post("/undo")
def undo(name: str) -> dict[str, object]:
    done = take_back(named_quiz(name), request.form.get("change", type=int) or abort(400))
    return {"words": done.value.words}


def _row(state: QuizState, student: str, paper: str) -> StudentRow:
    return row_of(state, sheet_named(state, student).student, paper)


def _labels(state: QuizState, rows: list[StudentRow]) -> list[str]:
    """Those of the rows' papers, and of any paper that the marker may yet name."""
    labels = {label for row in rows for label in row.cells}
    codes = [issue.code for issue in state.history.shared]
    for row in rows:
        theirs = state.history.by_student[row.sheet.student.id].papers
        codes += (each.code for each in theirs if not row.paper or each.code != row.paper.code)
    labels.update(part.label for code in codes for _, part in state.papers[code].parts())
    return sorted(labels, key=label_order)


def _data(row: StudentRow) -> dict[str, object]:
    sheet, paper = row.sheet, row.paper
    total = f"{format_points(sheet.score)} / {format_points(sheet.max_score)}"
    return {
        "paper": "" if not paper else paper.holder if paper.series == "version" else paper.code,
        "replaces": bool(paper and sheet.marks and sheet.code != paper.code),
        "status": sheet.status,
        "total": sheet.status if sheet.score is None else total,
        "cells": {label: _cell(cell) for label, cell in row.cells.items()},
    }


def _cell(cell: ScoreBox) -> dict[str, object]:
    mark = cell.mark
    return {
        "seen": packed(cell.seen),
        "value": format_points(mark.score) if mark else "",
        "points": cell.part.points,
        "void": bool(mark and mark.reason == "void"),
        "manual": bool(mark and mark.manual and not mark.open),
    }
