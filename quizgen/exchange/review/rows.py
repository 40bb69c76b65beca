"""The rows of a spreadsheet to mark in: open answers, or a grid of students and parts."""

from collections import defaultdict
from collections.abc import Sequence

from quizgen.exchange.review.marks import export_stamp
from quizgen.exchange.review.spreadsheets import ITEM_COLUMNS, grid_rows, item_cells
from quizgen.grading.state import QuizState
from quizgen.model.marks import Mark, Sheet
from quizgen.model.paper import Paper
from quizgen.model.part_names import find_part, label_order
from quizgen.model.review_rows import Answerer, ReviewItem
from quizgen.tables.cells import Cell


def parts_meant(papers: Sequence[Paper], name: str) -> set[tuple[str, str]]:
    """A label takes in whichever exercises were picked for its place."""
    pairs = [pair for paper in papers for pair in paper.parts()]
    labelled = [(variant, part) for variant, part in pairs if part.label == name.strip().lower()]
    return {(variant.slot, part.name) for variant, part in labelled or find_part(papers, name)}


def grid(
    state: QuizState, sheets: list[Sheet], papers: list[Paper], wanted: set[tuple[str, str]]
) -> list[list[Cell]]:
    worth: dict[str, set[float]] = defaultdict(set)
    for paper in papers:
        for variant, part in paper.parts():
            if not wanted or (variant.slot, part.name) in wanted:
                worth[part.label].add(part.points)
    held = [(sheet, state.printed_paper(sheet.student)) for sheet in sheets]
    return grid_rows(
        [(s, "" if i is None else i.code if i.student else i.holder) for s, i in held],
        {label: worth[label] for label in sorted(worth, key=label_order)},
        export_stamp(state),
    )


def open_answers(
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
