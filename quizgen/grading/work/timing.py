"""When a quiz is due for each student, whether it is over, and who can still sit it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from quizgen.grading.work.history import History, StudentHistory
from quizgen.model.decisions import Excusal, Extension
from quizgen.model.late_rule import LateRule


@dataclass(frozen=True)
class Timing:
    """The quiz at one moment. Every time carries its zone."""

    rule: LateRule
    history: History
    enrolled: Collection[str]
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    online: bool = False
    """Whether it is on the site, where work comes in while others are still sitting."""
    extra_time: Mapping[str, timedelta] = field(default_factory=dict)
    """What these students have on top of a timed quiz's minutes, and so of its due time."""
    release: datetime | None = None
    """Until then solutions are held back, even if nobody can sit it."""

    @property
    def holds_solutions(self) -> bool:
        return bool((self.release and self.now <= self.release) or self.still_sitting())

    def due_for(self, student: str) -> datetime | None:
        """For their latest sitting. A make-up has no due time unless they were given one."""
        own = self.history.by_student[student]
        usual = self.rule.due and self.rule.due + self.extra_time.get(student, timedelta())
        if extension := own.extension(since=own.makeup.after if own.makeup else 0):
            return extension.due_beside(usual)
        return None if own.makeup else usual

    def extension(self, student: str, due: datetime | None) -> Extension:
        """One that gives more time than the class has must never come to give less."""
        sooner = due and self.rule.due and due < self.rule.due
        at_least = bool(due) and not (sooner or self.history.by_student[student].makeup)
        return Extension(student=student, due=due, at_least=at_least)

    @property
    def over(self) -> bool:
        """For the class: at its due time or, with none, once work for it has been graded.

        On the site, only a due time ends it.
        """
        if self.rule.due:
            return self.now > self.rule.due
        return not self.online and any(map(_has_sat, self.history.by_student.values()))

    def can_sit(self, student: str) -> bool:
        """Whether work from them would still be in time."""
        own = self.history.by_student[student]
        since = own.makeup.after if own.makeup else 0
        excusals = (e for e in own.decisions if isinstance(e.value, Excusal) and e.number > since)
        if own.excusal and any(excusals):
            return False
        if due := self.due_for(student):
            return self.now <= due
        if own.makeup or own.extension():
            return not _has_sat(own)
        return not self.over

    def still_sitting(self) -> list[str]:
        """Those of the class who can still sit it. Solutions wait until there is nobody."""
        over, by_student = self.over, self.history.by_student
        return [
            student
            for student in self.enrolled
            if (
                not over
                or student in self.extra_time
                or by_student[student].makeup
                or by_student[student].extension()
            )
            and self.can_sit(student)
        ]


def _has_sat(own: StudentHistory) -> bool:
    """Whether there is work or a mark for their latest sitting."""
    files = (each.submission for each in own.attempts if not each.withdrawn)
    # A notebook that was never saved will be asked for again.
    work = (each for each in files if all(doubt.reason != "untouched" for doubt in each.doubts))
    marks = {(e.value.code, e.value.slot, e.value.part): e.value for e in own.marks}.values()
    codes = {each.code for each in work} | {each.code for each in marks if each.settles}
    return own.makeup.code in codes if own.makeup else bool(codes)
