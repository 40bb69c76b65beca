"""Put quizzes' scores into a file that was downloaded from an LMS, and touch nothing else."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from quizgen.exchange.gradebooks.lms import read_gradebook
from quizgen.exchange.gradebooks.lms.base import Column, Gradebook, NewColumn
from quizgen.exchange.gradebooks.lms.matching import Match, match_rows
from quizgen.exchange.gradebooks.scores import QuizScores, listed, students_of
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import format_points
from quizgen.tables.cells import Cell

_NO_GRADE = "", "-", "needs grading", "in progress"


@dataclass
class Filled:
    content: bytes
    filled: dict[str, int] = field(default_factory=dict)
    """How many students got a grade, by the column's title."""
    notes: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    """A line for each grade that the file had, and that is now another."""


def fill(
    data: bytes,
    source: str,
    quizzes: list[QuizScores],
    *,
    column: str | None,
    named: bool,
    out_of: float | None = None,
) -> Filled:
    """Unless the quizzes were `named`, those that the file has no room for are passed over.

    `out_of` is what the column is worth, where the file does not say.
    """
    book, result = read_gradebook(data, source), Filled(data)
    if len(quizzes) > 1 and (book.single or column or out_of):
        cause = "--column is" if column else "--out-of is" if out_of else f"{source} is a worksheet"
        raise QuizgenError(f"{cause} for one quiz, but there are {len(quizzes)}. Name which.")
    titles = [_words(each.quiz.title) for each in quizzes]
    for each, title in zip(quizzes, titles, strict=True):
        if titles.count(title) > 1:
            raise QuizgenError(
                f"{each.quiz.path}: another quiz is also called '{each.quiz.title}'. Name one "
                "quiz at a time, and give its column with --column."
            )
    placed, added = [], {}
    for each in quizzes:
        if not _find(book, each, column):
            new = None if column else book.new_column(each.quiz.title, out_of or each.maximum)
            if new is None:
                if named or len(quizzes) == 1:
                    raise _no_column(book, column or each.quiz.title)
                result.notes.append(str(_no_column(book, each.quiz.title)))
                continue
            added[each.quiz.id] = out_of or new.maximum or each.maximum
            result.content = _with_column(book, new)
            book = read_gradebook(result.content, source)
            result.notes.append(f"Added '{each.quiz.title}'. {new.advice}".strip())
        placed.append(each)
    if not placed:
        raise _no_column(book, quizzes[0].quiz.title)

    matches = _matches(book, quizzes, result.notes)
    changes: dict[tuple[int, int], Cell] = {}
    for each in placed:
        found = _find(book, each, column)
        assert found is not None
        if each.maximum:
            found = _with_maximum(book, found, added.get(each.quiz.id, out_of))
        cells = _cells(book, each, found, matches, result)
        result.filled[found.title] = len(cells)
        changes |= {(number, found.index): cell for number, cell in cells.items()}
    result.content = book.table.edited(changes)
    return result


def _with_maximum(book: Gradebook, column: Column, stated: float | None) -> Column:
    where = f"{book.table.source}: '{column.title}'"
    if not (column.maximum or stated):
        raise QuizgenError(
            f"{where} does not say what it is out of, so the scores cannot be scaled to it. "
            "Look up its maximum, name its quiz, and add that number, as in --out-of 100."
        )
    if column.maximum and stated and format_points(column.maximum) != format_points(stated):
        raise QuizgenError(f"{where} is out of {column.maximum:g}. Leave out --out-of.")
    return replace(column, maximum=column.maximum or stated)


def _words(title: str) -> list[str]:
    """Equal for `Quiz 1` and `quiz1`, but not for `Quiz 1.1` and `Quiz 11`."""
    return re.findall(r"[^\W\d_]+|\d+", title.casefold()) or [title]


def _find(book: Gradebook, scores: QuizScores, column: str | None) -> Column | None:
    columns, header = list(book.columns()), book.header.row
    for wanted in [column] if column else [scores.quiz.title, scores.quiz.name]:
        found = (
            [each for each in columns if book.single or header.get(each.index) == wanted]
            or [each for each in columns if each.title == wanted]
            or [each for each in columns if _words(each.title) == _words(wanted)]
            or [each for each in columns if _words(each.other_title) == _words(wanted)]
        )
        if len(found) > 1:
            both = " and ".join(f"'{header.get(each.index)}'" for each in found)
            raise QuizgenError(
                f"{book.table.place(header)}: {both} both fit '{wanted}'. Give one with --column."
            )
        if found and found[0].trouble:
            raise QuizgenError(
                f"{book.table.source}: '{found[0].title}' cannot take points, as "
                f"{found[0].trouble}, and download the file again."
            )
        if found:
            return found[0]
    return None


def _no_column(book: Gradebook, title: str) -> QuizgenError:
    known = listed([f"'{each.title}'" for each in book.columns()]) or "none"
    where = "there" if type(book) is Gradebook else f"in {book.name} and download the file again"
    return QuizgenError(
        f"{book.table.source} has no column for '{title}' (it has {known}). Create one {where}, "
        "or choose one with --column."
    )


def _with_column(book: Gradebook, new: NewColumn) -> bytes:
    cells = {row.number: None for row in book.table.below(book.header)} | new.cells
    return book.table.edited({(n, new.index): cell for n, cell in cells.items()}, new.index)


def _matches(book: Gradebook, quizzes: list[QuizScores], notes: list[str]) -> list[Match]:
    students = students_of(quizzes)
    matches = match_rows(book, students, quizzes[0].uploads)
    found = {each.student.id for each in matches if each.student}
    if not found:
        raise QuizgenError(
            f"{book.table.source}: none of its students is on the roster. Check that it is this "
            "course's, and that the roster has an id, login or email that it has too."
        )
    strangers = [f"{m.listed.name} (row {m.row.number})" for m in matches if not m.student]
    by_name = [f"{m.student.id} ({m.student.name})" for m in matches if m.student and m.by_name]
    absent = [f"{each.id} ({each.name})" for each in students if each.id not in found]
    for title, names in (
        ("In the file, but matching no single student, so left alone", strangers),
        ("Not found in the file, so their grades are not in it", absent),
        ("Matched by name alone", by_name),
    ):
        if names:
            notes.append(f"{title}: {listed(names, len(names))}.")
    return matches


def _cells(
    book: Gradebook, scores: QuizScores, column: Column, matches: list[Match], result: Filled
) -> dict[int, Cell]:
    maximum, notes = column.maximum or scores.maximum, result.notes
    ours, theirs = format_points(scores.maximum), format_points(maximum)
    if ours != theirs:
        notes.append(f"'{column.title}' is out of {theirs}, so scores were scaled from {ours}.")
    cells: dict[int, Cell] = {}
    remarks: dict[str, list[str]] = defaultdict(list)
    replaced, refused = [], []
    for row, _, student, _ in matches:
        if student is None:
            continue
        old, status = row.get(column.index), scores.status(student.id)
        graded, share = old.casefold() not in _NO_GRADE, scores.share(student.id)
        if closed := book.why_closed(row, column):
            if share is not None:
                refused.append(student.id)
                remarks[f"left alone, as {closed}"].append(student.id)
            continue
        # A grade in the file for someone whose work we never saw was entered there by hand.
        if share is not None and not (status == "missing" and graded):
            cells[row.number] = book.cell(share * maximum)
            before = book.number(old)
            if graded and (before is None or abs(before - share * maximum) > 0.0051):
                replaced.append((student, old, format_points(share * maximum)))
        elif status == "excused" and book.excused:
            cells[row.number] = book.excused
            if graded and old.upper() != book.excused:
                replaced.append((student, old, book.excused))
        elif status == "excused":
            remarks[f"an upload cannot excuse; in {book.name}, exempt"].append(student.id)
        elif graded and not (share == 0 and book.number(old) == 0):
            remarks["with no result here, kept the file's grade for"].append(student.id)
    for student, old, new in replaced:
        remarks["replaced the file's grade for"].append(f"{student.id} (was {old})")
        result.replaced.append(f"{column.title}: {student.id} {student.name}, {old} -> {new}")
    said = [f"'{column.title}': {what} {listed(who)}." for what, who in remarks.items()]
    if refused and not cells and book.single:
        raise QuizgenError(
            f"{book.table.source} can take no grade. {' '.join(said)} Change that there, and "
            "download the file again."
        )
    notes += said
    return cells
