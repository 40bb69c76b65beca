"""Write what awaits a person's mark into a spreadsheet."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.course.output_paths import output_path
from quizgen.exchange.results.tables import label_order
from quizgen.exchange.review.marks import REVIEW_ITEMS, export_stamp, printed_paper, proposals
from quizgen.exchange.review.spreadsheets import ITEM_COLUMNS, grid_rows, item_cells, read_review
from quizgen.files import file_stem, write_file
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import Mark, Sheet
from quizgen.model.paper import Paper
from quizgen.model.part_names import find_part
from quizgen.model.review_rows import Answerer, ReviewItem
from quizgen.tables.spreadsheet import spreadsheet_bytes
from quizgen.tables.table import Cell
from quizgen.workflows.grading.review_merge import weigh


@dataclass(frozen=True)
class ReviewSheet:
    path: Path
    rows: int
    doubts: int
    """How many students and files need a decision that is not a score."""


def review_export(
    course: Course,
    quiz: QuizName,
    *,
    parts: Sequence[str] = (),
    sections: Sequence[str] = (),
    pen: bool = False,
    out: str | Path | None = None,
) -> ReviewSheet:
    """Write a row for each distinct open answer; or, with `pen`, a grid of students and parts."""
    state = quiz_state(course, quiz)
    name = file_stem("-".join(["pen" if pen else "review", *parts, *sections]))
    path = output_path(course, out or state.folder / f"{name}.xlsx")
    _require_merged(state, path)
    sheets = sorted(_in_sections(state, sections), key=lambda sheet: sheet.student.order)
    papers = _one_of_each_make(state) if pen or parts else []
    wanted = {pair for part in parts for pair in _parts_meant(papers, part)}
    items: list[ReviewItem] = []
    if pen:
        rows = _grid(state, sheets, papers, wanted)
    else:
        items, rows = _open_answers(state, sheets, wanted)
    content = spreadsheet_bytes(rows, path)
    known = {entry.value for entry in course.records.entries(state.quiz.id, REVIEW_ITEMS)}
    course.records.add(state.quiz.id, REVIEW_ITEMS, (each for each in items if each not in known))
    write_file(path, content)
    doubts = sum(bool(sheet.doubts) for sheet in sheets) + len(state.history.unmatched)
    return ReviewSheet(path, len(rows) - 1, doubts)


def _require_merged(state: QuizState, path: Path) -> None:
    """Exporting again must not wipe out someone's marking."""
    if not path.exists():
        return
    with suppress(QuizgenError):
        found, notes = proposals(state, read_review(path.read_bytes(), str(path)))
        outcome = weigh(state, found, replace=False, marker=None)
        if not (notes or outcome.decisions or outcome.conflicts):
            return
    raise QuizgenError(
        f"{path} holds something that has not been merged. Run `quizgen review merge` on it, "
        "delete it, or give --out another name."
    )


def _in_sections(state: QuizState, sections: Sequence[str]) -> list[Sheet]:
    known = {student.section.casefold(): student.section for student in state.students}
    wanted = {section.strip().casefold() for section in sections}
    if unknown := wanted - known.keys():
        there = ", ".join(sorted(filter(None, known.values()))) or "none"
        raise QuizgenError(f"There is no section '{min(unknown)}'. The roster has: {there}.")
    return [s for s in state.sheets() if not wanted or s.student.section.casefold() in wanted]


def _one_of_each_make(state: QuizState) -> list[Paper]:
    """Papers that between them have every part, under each label and worth that it has."""
    makes = {
        tuple((v.slot, i.name, i.label, i.points) for v, i in paper.parts()): paper
        for paper in state.papers.values()
    }
    return list(makes.values())


def _parts_meant(papers: Sequence[Paper], name: str) -> set[tuple[str, str]]:
    """A label takes in whichever exercises were picked for its place."""
    pairs = [pair for paper in papers for pair in paper.parts()]
    labelled = [(variant, part) for variant, part in pairs if part.label == name.strip().lower()]
    return {(variant.slot, part.name) for variant, part in labelled or find_part(papers, name)}


def _grid(
    state: QuizState, sheets: list[Sheet], papers: list[Paper], wanted: set[tuple[str, str]]
) -> list[list[Cell]]:
    worth: dict[str, set[float]] = defaultdict(set)
    for paper in papers:
        for variant, part in paper.parts():
            if not wanted or (variant.slot, part.name) in wanted:
                worth[part.label].add(part.points)
    held = [(sheet, printed_paper(state, sheet.student)) for sheet in sheets]
    return grid_rows(
        [(s, "" if i is None else i.code if i.student else i.holder) for s, i in held],
        {label: worth[label] for label in sorted(worth, key=label_order)},
        export_stamp(state),
    )


def _open_answers(
    state: QuizState, sheets: list[Sheet], wanted: set[tuple[str, str]]
) -> tuple[list[ReviewItem], list[list[Cell]]]:
    groups: dict[tuple[object, ...], list[tuple[Sheet, Mark]]] = defaultdict(list)
    for sheet in sheets:
        for mark in sheet.marks:
            if mark.open and (not wanted or (mark.slot, mark.part) in wanted):
                groups[mark.group, mark.points].append((sheet, mark))
    parts: list[ReviewItem] = []
    rows: list[list[Cell]] = [list(ITEM_COLUMNS)]
    for group in sorted(groups.values(), key=lambda g: (label_order(g[0][1].label), -len(g))):
        sheet, mark = group[0]
        answerers = tuple(Answerer(s.student.id, s.code or "", m.manual) for s, m in group)
        parts.append(
            ReviewItem(
                slot=mark.slot,
                part=mark.part,
                points=mark.points,
                seen=mark.seen,
                group=mark.group,
                answerers=answerers,
            )
        )
        ((variant, part),) = find_part([state.papers[sheet.code or ""]], mark.label)
        students = [each.student for each in answerers]
        rows.append(item_cells(parts[-1].reference, variant, part, mark, students))
    return parts, rows
