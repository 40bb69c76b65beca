"""The term table: a column for each quiz, and a weighted total."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from quizgen.exchange.gradebooks.scores import QuizScores, students_of
from quizgen.model.marks import format_points
from quizgen.tables.cells import Cell

_WORDS = {"excused": "EX", "review": "review"}


class QuizShare(NamedTuple):
    quiz: str
    share: float
    weight: float


def term_rows(quizzes: list[QuizScores], drop: int, keep: Collection[str]) -> list[list[Cell]]:
    """`keep` names the quizzes that are never dropped."""
    titles = _titles(quizzes)
    totals = "percent", "counted", "missing", "in_review", "dropped"
    rows: list[list[Cell]] = [["student_id", "name", "section", *titles, *totals]]
    for student in students_of(quizzes):
        cells: list[Cell] = []
        results, missing, in_review = [], 0, 0
        for each in quizzes:
            share, status = each.share(student.id), each.status(student.id)
            missing += each.missed(student.id) or (status == "missing" and share == 0)
            in_review += status == "review"
            cells.append(_WORDS.get(status or "") if share is None else _tidy(share * each.maximum))
            if (share is not None or each.missed(student.id)) and each.quiz.file.weight:
                results.append(QuizShare(each.quiz.name, share or 0.0, each.quiz.file.weight))
        counted = best(results, drop, keep)
        percent = _tidy(100 * mean(counted)) if counted else None
        dropped = " ".join(each.quiz for each in results if each not in counted)
        who = student.id, student.name, student.section
        rows.append([*who, *cells, percent, len(counted), missing, in_review, dropped])
    return rows


def mean(results: Sequence[QuizShare]) -> float:
    return sum(r.share * r.weight for r in results) / sum(r.weight for r in results)


def best(results: list[QuizShare], drop: int, keep: Collection[str] = ()) -> list[QuizShare]:
    """What is left after dropping the results whose loss helps most. One always stays.

    With unequal weights these need not be the lowest. Dropping those that pull hardest below
    the mean, and repeating with the new mean, reaches the optimum (Dinkelbach's method).
    """
    droppable = [each for each in results if each.quiz not in keep]
    drop = min(drop, len(droppable), len(results) - 1)
    kept, level = results, -1.0
    while drop > 0:
        pulls = sorted(((r.share - level) * r.weight, r) for r in droppable)
        dropped = {each for _, each in pulls[:drop]}
        rest = [each for each in results if each not in dropped]
        if mean(rest) <= level:
            break
        kept, level = rest, mean(rest)
    return kept


def _titles(quizzes: list[QuizScores]) -> list[str]:
    uses = Counter(each.quiz.title for each in quizzes)
    titles = []
    for each in quizzes:
        quiz = each.quiz
        facts = [
            quiz.name if uses[quiz.title] > 1 else "",
            f"out of {format_points(each.maximum)}",
            f"weight {quiz.file.weight:g}" if quiz.file.weight != 1 else "",
        ]
        titles.append(f"{quiz.title} ({', '.join(filter(None, facts))})")
    return titles


def _tidy(number: float) -> float:
    number = round(number, 4)
    return int(number) if number == int(number) else number
