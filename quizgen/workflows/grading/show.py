"""Everything on record about one student's quiz."""

import logging
from dataclasses import dataclass

from quizgen.course.folder import Course, QuizName
from quizgen.course.storage.records import DECISIONS, EDITIONS, REGRADINGS, RULES, Entry
from quizgen.grading.site_work import take_in_site_work
from quizgen.grading.state import quiz_state
from quizgen.model.decisions import Acceptance, AnyDecision, QuizRules, Regrading, Void
from quizgen.model.edition import Edition
from quizgen.model.marks import Sheet
from quizgen.model.paper import Paper
from quizgen.model.submission import Attempt


@dataclass(frozen=True)
class StudentRecord:
    sheet: Sheet
    paper: Paper | None
    attempts: tuple[Attempt, ...]
    decisions: tuple[Entry[AnyDecision], ...]
    """Those about the student and those about everyone, oldest first."""
    rules: tuple[Entry[QuizRules], ...] = ()
    """The due time, penalties and zone as first recorded, and after each edit."""
    regradings: tuple[Entry[Regrading], ...] = ()
    editions: tuple[Entry[Edition], ...] = ()
    """The first drawing of the papers, and each amendment or redraw."""


def show(course: Course, quiz: QuizName, student: str) -> StudentRecord:
    """One student's paper, answers, marks and history."""
    take_in_site_work(course)
    state = quiz_state(course, quiz)
    if state.rules_edited:
        edited = (
            "%s: its rules were edited. They count once `quizgen grade %s` has shown the moves."
        )
        logging.getLogger(__name__).warning(edited, state.quiz.name, state.quiz.name)
    who = state.directory.require(student)
    sheet, own_history = state.sheet(who), state.history.by_student[who.id]
    theirs = {entry.number for entry in own_history.decisions}
    decisions = tuple(
        entry
        for entry in course.records.entries(state.quiz.id, DECISIONS)
        if entry.number in theirs or isinstance(entry.value, Void | Acceptance)
    )
    paper = state.papers[sheet.code] if sheet.code else None
    records, name = course.records, state.quiz.id
    return StudentRecord(
        *(sheet, paper, tuple(own_history.attempts), decisions),
        rules=tuple(records.entries(name, RULES)),
        regradings=tuple(records.entries(name, REGRADINGS)),
        editions=tuple(records.entries(name, EDITIONS)),
    )
