"""Decisions about one student or one submission: whose it is, absences, extensions, make-ups."""

import re
from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from quizgen.course.folder import Course, QuizName
from quizgen.course.quiz import deadline
from quizgen.course.records import DECISIONS, SUBMISSIONS
from quizgen.grading.history import Attempt
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.decisions import AnyDecision, Assignment, Excusal, Extension, Withdrawal
from quizgen.model.errors import QuizgenError
from quizgen.model.progress import Progress, silent
from quizgen.workflows.grading.changes import Move, change, decide, marker_name


def assign(
    course: Course,
    quiz: QuizName,
    submission: str,
    student: str,
    *,
    paper: str | None = None,
    page: int | None = None,
    reason: str = "",
    marker: str | None = None,
) -> list[Move]:
    """Say whose a submission is, and so settle doubts about that. Name it by its id or file.

    `page` says which page a scan is, where its code could not be read; without that, it is kept
    as a loose sheet. The other pages of a scanned copy go with the one that is assigned.
    """
    state = quiz_state(course, quiz)
    attempt, who = find_attempt(state, submission), state.directory.require(student)
    decision = Assignment(
        submission=attempt.id,
        student=who.id,
        code=state.paper_of(who, paper or attempt.submission.code).code,
        reason=reason,
        marker=marker_name(marker),
    )
    work = attempt.submission
    if page is not None:
        return _assign_page(state, attempt, decision, page)
    if work.scan_info and work.scan_info.number and work.code != decision.code:
        raise QuizgenError(f"{work.source} is a page of paper {work.code}. Leave out --paper.")
    return decide(state, [decision])


def _assign_page(state: QuizState, attempt: Attempt, decision: Assignment, page: int) -> list[Move]:
    """The page as it is now read takes the place of the one that was not."""
    from quizgen.grading.reading import read_as_page

    read = read_as_page(state, attempt.submission, state.papers[decision.code], page)
    read = replace(read, student=decision.student)
    signed = partial(Withdrawal, reason=decision.reason, marker=decision.marker)
    decisions: list[AnyDecision] = [
        signed(submission=attempt.id),
        signed(submission=read.id, undone=True),
        replace(decision, submission=read.id),
    ]

    def record(state: QuizState) -> None:
        if all(each.id != read.id for each in state.history.attempts):
            state.course.records.add(state.quiz.id, SUBMISSIONS, [read])
        state.course.records.add(state.quiz.id, DECISIONS, decisions)

    return change(state, record)


def withdraw(
    course: Course,
    quiz: QuizName,
    submission: str,
    *,
    undo: bool = False,
    reason: str = "",
    marker: str | None = None,
) -> list[Move]:
    """Stop a submission, or all the pages or rows of a file, from counting. Nothing is erased."""
    state = quiz_state(course, quiz)
    signed = partial(Withdrawal, undone=undo, reason=reason, marker=marker_name(marker))
    attempts = _named(state, submission)
    files = {_file(each) for each in attempts}
    if len(attempts) < 2 or len(files) > 1 or attempts[0].id.startswith(submission.lower()):
        attempts = _with_unused_pages(state, find_attempt(state, submission))
    return decide(state, [signed(submission=each.id) for each in attempts])


def _file(attempt: Attempt) -> object:
    work = attempt.submission
    return work.scan_info.file if work.scan_info else work.origin or attempt.id


def _with_unused_pages(state: QuizState, attempt: Attempt) -> list[Attempt]:
    """A scanned paper with nothing written on it goes whole."""
    pages = [a for a in state.history.attempts if attempt.bundle and a.bundle == attempt.bundle]
    unused = all(
        work.scan_info and work.scan_info.number and all(each.blank for each in work.responses)
        for work in (page.submission for page in pages)
    )
    return pages if pages and unused else [attempt]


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
    state = quiz_state(course, quiz)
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
    state = quiz_state(course, quiz)
    who = state.directory.require(student).id
    own_history = state.history.by_student[who]
    makeups = [issue.after for issue in own_history.papers if issue.series == "makeup"]
    # Giving one of the two times keeps the other.
    standing = own_history.extension(since=max(makeups, default=0)) or Extension(student=who)
    until = deadline(due, "The due date") if due else None
    if handed_in and not (until := until or standing.due or state.quiz.late_rule.due):
        raise QuizgenError(f"{state.quiz.path} sets no `due`. Set it, or give a due date here.")
    decision = Extension(
        student=who,
        due=until,
        handed_in=deadline(handed_in, "--handed-in") if handed_in else standing.handed_in,
        reason=reason,
        marker=marker_name(marker),
    )
    return decide(state, [decision])


def makeup(
    course: Course, quiz: QuizName, students: Sequence[str], *, progress: Progress = silent
) -> Path:
    """Draw a paper with fresh numbers for each of these students. Returns the folder it is in."""
    from quizgen.workflows.building.build import unchanged_plan
    from quizgen.workflows.building.new_papers import deal
    from quizgen.workflows.building.paper_files import MAKEUP_FOLDER, print_makeups

    with course.records.transaction():
        state = quiz_state(course, quiz)
        named = [students] if isinstance(students, str) else students
        holders = list(dict.fromkeys(state.directory.require(each).id for each in named))
        plan = unchanged_plan(course, state.quiz, state.edition)
        state.remember_class()
        deal(course, state.quiz, plan, "makeup", holders, state.edition.drawing, progress)
    print_makeups(state, progress)
    return state.folder / MAKEUP_FOLDER


def _named(state: QuizState, name: str) -> list[Attempt]:
    attempts = state.history.attempts
    file = re.compile(rf"(^|[/\\ ]){re.escape(Path(name).name)}($|[,: ])")
    return (
        [each for each in attempts if len(name) >= 4 and each.id.startswith(name.lower())]
        or [each for each in attempts if each.submission.source == name]
        or [each for each in attempts if file.search(each.submission.source)]
    )


def find_attempt(state: QuizState, name: str) -> Attempt:
    """The submission with this id, or from the file of this name."""
    found = _named(state, name)
    if len(found) == 1:
        return found[0]
    if found:
        raise QuizgenError(f"'{name}' may mean {', '.join(a.id for a in found)}. Give one id.")
    raise QuizgenError(
        f"{state.quiz.id} has no submission '{name}'. `quizgen grade` lists the unmatched ones, "
        "and `quizgen show` a student's."
    )
