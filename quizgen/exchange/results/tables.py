"""The rows of `grades.csv` and `answers.csv`."""

from collections.abc import Iterable, Iterator, Sequence

from quizgen.model.marks import Sheet, format_points
from quizgen.model.paper import Paper
from quizgen.model.part_names import label_order


def labels_of(sheets: Iterable[Sheet], papers: Iterable[Paper]) -> list[str]:
    labels = {mark.label for sheet in sheets for mark in sheet.marks}
    labels.update(part.label for paper in papers for _, part in paper.parts())
    return sorted(labels, key=label_order)


def grade_rows(sheets: Iterable[Sheet], labels: Sequence[str]) -> list[list[str]]:
    rows = [["student_id", "name", "status", "score", "max_score", *labels]]
    for sheet in sheets:
        scores = {mark.label: mark.score for mark in sheet.marks}
        points = sheet.score, sheet.max_score, *map(scores.get, labels)
        rows.append(
            [sheet.student.id, sheet.student.name, sheet.status, *map(format_points, points)]
        )
    return rows


def answer_rows(sheets: Iterable[Sheet]) -> Iterator[Sequence[str]]:
    """A row for each part, except for work on paper that nobody has marked yet."""
    yield "student_id", "part", "answer", "verdict", "reason", "score"
    for sheet in sheets:
        student = sheet.student.id
        for m in sheet.marks:
            if m.reason != "unmarked":
                yield student, m.label, m.answer, m.verdict, m.reason, format_points(m.score)
