"""Saying whose a submission is, or that it does not count."""

import re
from pathlib import Path

from msgspec.structs import replace

from quizgen.course.storage.records import SUBMISSIONS
from quizgen.grading.changes import signed
from quizgen.grading.state import QuizState
from quizgen.model.decisions import AnyDecision, Assignment, Withdrawal
from quizgen.model.errors import QuizgenError
from quizgen.model.submission import Attempt


def assign_submission(
    state: QuizState,
    name: str,
    student: str,
    *,
    paper: str | None = None,
    page: int | None = None,
    marker: str | None = None,
    reason: str = "",
) -> None:
    """Record whose it is. Given its `page`, a scan is read again and replaces the unread one."""
    attempt, who = find_attempt(state, name), state.directory.require(student)
    work = attempt.submission
    code = state.paper_of(who, paper or _likely_code(state, attempt, who.id)).code
    decisions: list[AnyDecision] = []
    identity = attempt.id
    if page is not None:
        from quizgen.grading.intake.reading import read_as_page

        read = replace(read_as_page(state, work, state.papers[code], page), student=who.id)
        identity = read.id
        decisions += Withdrawal(submission=attempt.id), Withdrawal(submission=identity, undone=True)
        if all(each.id != identity for each in state.history.attempts):
            state.course.records.add(state.quiz.id, SUBMISSIONS, [read])
    elif work.scan_info and work.scan_info.number and work.code != code:
        raise QuizgenError(f"{work.source} is a page of paper {work.code}. Name no other paper.")
    decisions.append(Assignment(submission=identity, student=who.id, code=code))
    state.decide(signed(each, marker, reason) for each in decisions)


def withdrawals(state: QuizState, name: str, undo: bool = False) -> list[Withdrawal]:
    """For the submission with this id, or for all the pages or rows of the file of this name."""
    attempts = _named(state, name)
    files = {_file(each) for each in attempts}
    if len(attempts) < 2 or len(files) > 1 or attempts[0].id.startswith(name.lower()):
        attempts = _with_unused_pages(state, find_attempt(state, name))
    return [Withdrawal(submission=each.id, undone=undo) for each in attempts]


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


def _likely_code(state: QuizState, attempt: Attempt, student: str) -> str | None:
    """A classmate's paper, if it came only with being assigned to them, goes with them."""
    code = attempt.submission.code
    if code and state.history.issues[code].student not in (None, student):
        recorded = state.course.records.entries(state.quiz.id, SUBMISSIONS)
        return next(each.value.code for each in recorded if each.number == attempt.number)
    return code


def _named(state: QuizState, name: str) -> list[Attempt]:
    attempts = state.history.attempts
    file = re.compile(rf"(^|[/\\ ]){re.escape(Path(name).name)}($|[,: ])")
    return (
        [each for each in attempts if len(name) >= 4 and each.id.startswith(name.lower())]
        or [each for each in attempts if each.submission.source == name]
        or [each for each in attempts if file.search(each.submission.source)]
    )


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
