"""Decisions about one student or one submission: whose it is, absences, extensions, make-ups."""

import re
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from quizgen.course.folder import Course, QuizName
from quizgen.course.quiz import deadline
from quizgen.grading.history import Attempt
from quizgen.model.decisions import Assignment, Excusal, Extension, Withdrawal
from quizgen.model.errors import QuizgenError
from quizgen.model.progress import Progress, silent
from quizgen.workflows.changes import Move, decide, marker_name
from quizgen.workflows.issued import IssuedQuiz, issued


def assign(
    course: Course,
    quiz: QuizName,
    submission: str,
    student: str,
    *,
    paper: str | None = None,
    reason: str = "",
    marker: str | None = None,
) -> list[Move]:
    """Say whose a submission is, and so settle doubts about that. Name it by its id or file."""
    state = issued(course, quiz)
    attempt, who = find_attempt(state, submission), state.directory.require(student)
    decision = Assignment(
        submission=attempt.id,
        student=who.id,
        code=state.paper_of(who, paper or attempt.submission.code).code,
        reason=reason,
        marker=marker_name(marker),
    )
    return decide(state, [decision])


def withdraw(
    course: Course,
    quiz: QuizName,
    submission: str,
    *,
    undo: bool = False,
    reason: str = "",
    marker: str | None = None,
) -> list[Move]:
    """Stop a submission from counting. It stays in the records."""
    state = issued(course, quiz)
    identity = find_attempt(state, submission).id
    signed = Withdrawal(submission=identity, undone=undo, reason=reason, marker=marker_name(marker))
    return decide(state, [signed])


def excuse(
    course: Course,
    quiz: QuizName,
    student: str,
    *,
    undo: bool = False,
    reason: str = "",
    marker: str | None = None,
) -> list[Move]:
    """Leave this quiz out of a student's grades, unless they later sit a make-up."""
    state = issued(course, quiz)
    who = state.directory.require(student).id
    return decide(
        state, [Excusal(student=who, undone=undo, reason=reason, marker=marker_name(marker))]
    )


def extend(
    course: Course,
    quiz: QuizName,
    student: str,
    due: str | date | None = None,
    *,
    handed_in: str | date | None = None,
    reason: str = "",
    marker: str | None = None,
) -> list[Move]:
    """Give a student their own due date, or say when their work came. Neither waives lateness."""
    state = issued(course, quiz)
    until = (
        deadline(due, "The due date") if due else state.quiz.late_rule.due if handed_in else None
    )
    if handed_in and not until:
        raise QuizgenError(f"{state.quiz.path} sets no `due`. Set it, or give a due date here.")
    decision = Extension(
        student=state.directory.require(student).id,
        due=until,
        handed_in=deadline(handed_in, "--handed-in") if handed_in else None,
        reason=reason,
        marker=marker_name(marker),
    )
    return decide(state, [decision])


def makeup(
    course: Course, quiz: QuizName, students: Sequence[str], *, progress: Progress = silent
) -> Path:
    """Draw a paper with fresh numbers for each of these students. Returns the folder it is in."""
    from quizgen.workflows.build import unchanged_plan
    from quizgen.workflows.dealing import deal
    from quizgen.workflows.printing import MAKEUP_FOLDER, print_makeups

    with course.records.transaction():
        state = issued(course, quiz)
        named = [students] if isinstance(students, str) else students
        holders = list(dict.fromkeys(state.directory.require(each).id for each in named))
        plan = unchanged_plan(course, state.quiz, state.edition)
        state.remember_class()
        deal(course, state.quiz, plan, "makeup", holders, state.edition.drawing, progress)
    print_makeups(state, progress)
    return state.folder / MAKEUP_FOLDER


def find_attempt(state: IssuedQuiz, name: str) -> Attempt:
    """The submission with this id, or from the file of this name."""
    attempts = state.history.attempts
    file = re.compile(rf"(^|[/\\ ]){re.escape(Path(name).name)}($|[,: ])")
    found = (
        [each for each in attempts if len(name) >= 4 and each.id.startswith(name.lower())]
        or [each for each in attempts if each.submission.source == name]
        or [each for each in attempts if file.search(each.submission.source)]
    )
    if len(found) == 1:
        return found[0]
    if found:
        raise QuizgenError(f"'{name}' may mean {', '.join(a.id for a in found)}. Give one id.")
    raise QuizgenError(
        f"{state.quiz.id} has no submission '{name}'. `quizgen grade` lists the unmatched ones, "
        "and `quizgen show` a student's."
    )
