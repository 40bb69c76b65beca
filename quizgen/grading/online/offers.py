"""A quiz as the site offers it. An offer answers from memory, so that no save reads the records."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from quizgen.course.folder import Course
from quizgen.course.online import Online
from quizgen.course.storage.site_store import SiteStore
from quizgen.course.students.directory import respelled
from quizgen.course.students.roster import read_roster
from quizgen.grading.state import QuizState, quiz_state
from quizgen.grading.work.timing import Timing
from quizgen.model.errors import QuizgenError
from quizgen.model.sitting import Sitting
from quizgen.model.student import Student

Stage = Literal["soon", "ready", "running", "ended", "closed"]
"""Not open yet; open but not started; being sat; sat; and no longer theirs to start."""


class Offer:
    """Times are seconds since 1970, and `now` is always the server's."""

    def __init__(self, state: QuizState) -> None:
        quiz, self._timing = state.quiz, state.timing
        self.quiz, self.heading, self.look = quiz, state.heading, state.look
        self.history, self.rule = state.history, self._timing.rule
        self.students = {student.id: student for student in state.enrolled}
        self.listed = quiz.file.online is not None
        """False once `[online]` is taken out of the file, which ends its sittings."""
        self._online = quiz.file.online or Online()
        self.tries, self.timed = self._online.tries, self._online.minutes is not None
        self.opens = self.rule.local(quiz.opens).timestamp() if quiz.opens else None
        self._versions = {issue.code for issue in state.current("version").values()}
        self._papers = {**state.dealt, **state.current("own"), **state.current("makeup")}
        self.release = _release(self._timing)
        """When marks and solutions are shown; None while that cannot be told."""

    def code_for(self, student: str, sittings: Iterable[Sitting]) -> str | None:
        """The paper that is theirs now. A late enrolment must not change anyone's version."""
        issue = self._papers.get(student) if student in self.students else None
        if issue and issue.series == "version":
            return next((each.code for each in sittings if each.code in self._versions), issue.code)
        return issue.code if issue else None

    def minutes_for(self, student: str) -> float | None:
        extra = self._timing.extra_time.get(student, timedelta())
        return self._online.minutes and self._online.minutes + extra / timedelta(minutes=1)

    def due_for(self, student: str) -> float | None:
        due = self._timing.due_for(student)
        return due.timestamp() if due else None

    def ends_once_recorded(self, student: str) -> bool:
        """Without a due time, a make-up or a waiver is open only until there is work for it."""
        own = self.history.by_student[student]
        return self.due_for(student) is None and bool(own.makeup or own.extension())

    def can_sit(self, student: str, now: float) -> bool:
        return self.listed and replace(self._timing, now=moment(now)).can_sit(student)

    def end_of(self, sitting: Sitting) -> float | None:
        """When its time runs out, if it ever does."""
        minutes = self.minutes_for(sitting.student)
        own_end = sitting.until or (minutes and sitting.started + 60 * minutes)
        return min(filter(None, [own_end, self.due_for(sitting.student)]), default=None)

    def stage(self, student: str, sitting: Sitting | None, now: float) -> Stage:
        may = self.can_sit(student, now)
        if sitting is None:
            return "closed" if not may else "soon" if self.opens and now < self.opens else "ready"
        end = self.end_of(sitting)
        in_time = may and (end is None or now < end)
        return "running" if in_time and not sitting.handed_in else "ended"

    def running(self, sitting: Sitting, now: float) -> bool:
        return self.stage(sitting.student, sitting, now) == "running"

    def released(self, now: float) -> bool:
        return self.release is not None and now > self.release


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def online_states(course: Course, store: SiteStore) -> tuple[dict[str, QuizState], dict[str, str]]:
    """The quizzes that are on the site or have work there, and why others cannot be, by name."""
    states, troubles = {}, {}
    begun = store.quizzes_with_unrecorded_work()
    for path in course.quiz_files:
        try:
            quiz = course.quiz(path)
            if quiz.file.online or quiz.id in begun:
                states[quiz.name] = quiz_state(course, quiz)
        except QuizgenError as error:
            troubles[path.stem] = str(error)
    return states, troubles


def class_of(course: Course, offers: Iterable[Offer]) -> Mapping[str, Student]:
    """Everyone who may sign in as a student, by id."""
    enrolled = {who: student for offer in offers for who, student in offer.students.items()}
    files = course.roster_files
    roster = read_roster(*files) if all(file.is_file() for file in files) else ()
    return {student.id: student for student in respelled(roster, enrolled)} | enrolled


def _release(timing: Timing) -> float | None:
    """The moment after which nobody can sit the quiz."""
    if timing.rule.due is None:
        return None
    stragglers = replace(timing, now=timing.rule.due + timedelta(microseconds=1)).still_sitting()
    dues = [timing.due_for(student) for student in stragglers]
    if None in dues:
        return None
    times = timing.rule.due, timing.release, *dues
    return max(filter(None, times)).timestamp()
