"""Keeping the LMS's gradebook equal to the records.

There is no queue. Each round compares what every cell should hold with what it was last sent, so a
regrade, a correction, a failure and a restart are all the same case.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime

from filelock import FileLock
from msgspec.structs import replace
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade

from quizgen.course.folder import Course
from quizgen.course.platforms import Platform
from quizgen.course.storage.site_store import SiteStore
from quizgen.exchange.lti.accounts import Class
from quizgen.exchange.lti.connection import CallFailed, Connection, Unreachable
from quizgen.exchange.lti.launches import SCORE_SCOPE
from quizgen.exchange.lti.scores import Standing, standing_of
from quizgen.exchange.lti.store import Account, Column, Delivery
from quizgen.exchange.lti.tool import Tool, platform_of
from quizgen.grading.online.offers import Offer
from quizgen.grading.state import quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import format_points
from quizgen.model.student import Student

Turn = Callable[[], AbstractContextManager[Course]]
"""Lends the course for a moment, so that the site's pages can be served in between."""

_FIRST_WAIT, _LONGEST_WAIT = 30, 3600
_AT_A_TIME = 20
_CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


@dataclass(frozen=True)
class Cell:
    """One student's place in a column. Either the student or their account may be unknown."""

    platform: Platform
    column: Column
    student: Student | None
    account: Account | None
    standing: Standing
    last: Delivery | None = None

    @property
    def owed(self) -> bool:
        if self.account is None or self.standing.held:
            return False
        if self.last is None:
            return self.standing.score is not None
        return self.last.score != self.standing.score or not self.last.arrived

    @property
    def trouble(self) -> str:
        """Why what is owed did not arrive."""
        same = self.last and self.last.score == self.standing.score
        return self.last.trouble if self.last and same and self.owed else ""

    @property
    def next_try(self) -> float:
        if not (self.last and self.trouble):
            return 0.0
        return self.last.at + min(_LONGEST_WAIT, _FIRST_WAIT << min(self.last.tries - 1, 10))

    @property
    def status(self) -> str:
        score, sent = self.standing.score, self.last and self.last.arrived and self.last.score
        if self.trouble:
            return f"failed, will be tried again: {self.trouble}"
        if self.owed:
            return "to be sent" if score else f"to be taken back: {self.standing.why_not}"
        if score:
            return "sent" if self.account else "not sent: no account in the LMS is matched"
        kept = f"; the LMS still has {format_points(sent.points)}" if sent else ""
        return f"not sent: {self.standing.why_not}{kept}"


def cells(
    tool: Tool, platforms: Sequence[Platform], of: Class, site: SiteStore, turn: Turn, now: float
) -> Iterator[Cell]:
    accounts = [(each, of.student_of(each)) for each in tool.store.all(Account)]
    deliveries = {each.key: each for each in tool.store.all(Delivery)}
    matched = {who.id for _, who in accounts if who}
    for column in tool.store.all(Column):
        if (platform := platform_of(column.place, platforms)) is None:
            continue
        rows: list[tuple[Account | None, Student | None]]
        rows = [row for row in accounts if column.place in row[0].places]
        rows += [(None, who) for who in of.students.values() if who.id not in matched]
        # One who has left the roster keeps the score that they earned.
        ids = [who.id if who else account.student if account else "" for account, who in rows]
        standings = _standings(column.quiz, ids, site, turn, now)
        for (account, who), standing in zip(rows, standings, strict=True):
            last = deliveries.get((column.address, account.subject)) if account else None
            if who or last or standing.score:
                yield Cell(platform, column, who, account, standing, last)


def sending(tool: Tool) -> FileLock:
    """Held from working scores out until they are sent, so that an older one never comes last."""
    return FileLock(tool.store.folder / ".sending")


def send(
    tool: Tool, owed: Sequence[Cell], clock: Callable[[], float], stop: Callable[[], bool] = bool
) -> int:
    """Returns how many arrived. An LMS that is down is called once, not once for each student."""
    down: dict[Platform, str] = {}
    arrived = 0
    for cell in owed:
        if stop() or cell.account is None:
            break
        last, score = cell.last, cell.standing.score
        delivery = Delivery(
            column=cell.column.address,
            subject=cell.account.subject,
            score=score,
            # An LMS refuses a score that is not dated after the last, by whole seconds.
            at=max(clock(), last.at + 1 if last else 0),
            tries=last.tries + 1 if last and cell.trouble else 1,
            trouble=down.get(cell.platform, ""),
        )
        # Noted first: it may arrive although no reply does.
        tool.store.put(delivery)
        if delivery.trouble:
            continue
        try:
            _post(tool.connection(cell.platform), delivery)
        except CallFailed as error:
            tool.store.put(replace(delivery, trouble=str(error)))
            if isinstance(error, Unreachable):
                down[cell.platform] = str(error)
        else:
            tool.store.put(replace(delivery, arrived=True))
            arrived += 1
    return arrived


def _standings(
    quiz_id: str, ids: Sequence[str], site: SiteStore, turn: Turn, now: float
) -> list[Standing]:
    found: list[Standing] = []
    made_for, offer = None, None
    try:
        for start in range(0, len(ids), _AT_A_TIME):
            with turn() as course:
                quiz = course.built_from(quiz_id)
                if quiz is None:
                    raise QuizgenError("its quiz file is gone")
                state = quiz_state(course, quiz)
                if offer is None or state is not made_for:
                    made_for, offer = state, Offer(state)
                for who in ids[start : start + _AT_A_TIME]:
                    found.append(standing_of(state, offer, site, who, now))
    except QuizgenError as error:
        # A slip in one quiz must not hold up the others.
        return [Standing(why_not=str(error), held=True)] * len(ids)
    return found


def _post(connection: Connection, delivery: Delivery) -> None:
    score = delivery.score
    dated = datetime.fromtimestamp(delivery.at, UTC).isoformat(timespec="milliseconds")
    grade = Grade().set_user_id(delivery.subject).set_timestamp(dated)
    grade.set_activity_progress("Completed" if score else "Initialized")
    grade.set_grading_progress("FullyGraded" if score else "NotReady")
    if score:
        grade.set_score_given(score.points).set_score_maximum(score.out_of)
    if score and score.answered:
        # Otherwise Canvas calls the work late, since it was sent after the due time.
        grade.set_submitted_at(score.answered)
        grade.set_extra_claims({_CANVAS_SUBMISSION: {"submitted_at": score.answered}})
    service = AssignmentsGradesService(
        connection, {"scope": [SCORE_SCOPE], "lineitem": delivery.column}
    )
    with connection.calling():
        service.put_grade(grade)
