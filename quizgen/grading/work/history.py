"""Everything recorded about one quiz, sorted by the student it concerns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as changed

from msgspec.structs import replace

from quizgen.course.storage.records import Entry, Issue
from quizgen.grading.work.page_owners import tie_pages
from quizgen.model.decisions import (
    UNDO,
    Acceptance,
    AnyDecision,
    Assignment,
    Excusal,
    Extension,
    HandInTime,
    ManualMark,
    Recall,
    Void,
    Withdrawal,
)
from quizgen.model.late_rule import LateRule
from quizgen.model.submission import Attempt, Submission

_NO_RULE = LateRule()


@dataclass
class StudentHistory:
    """One student's part of the history, oldest first."""

    papers: list[Issue] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    marks: list[Entry[ManualMark]] = field(default_factory=list)
    excusal: Excusal | None = None
    decisions: list[Entry[AnyDecision]] = field(default_factory=list)

    @property
    def last_entry(self) -> int:
        """The number in the records of their latest mark or submission."""
        return max([0, *(e.number for e in self.marks), *(a.number for a in self.attempts)])

    @property
    def makeup(self) -> Issue | None:
        """The last that was drawn for them."""
        return next((each for each in reversed(self.papers) if each.series == "makeup"), None)

    def marks_on(self, code: str, slot: str, part: str) -> list[Entry[ManualMark]]:
        """Every mark by hand that this part of this paper has had."""
        place = code, slot, part
        return [e for e in self.marks if (e.value.code, e.value.slot, e.value.part) == place]

    def extension(self, since: int = 0) -> Extension | None:
        """The last that was granted after this entry."""
        later = (entry.value for entry in reversed(self.decisions) if entry.number > since)
        last = next((each for each in later if isinstance(each, Extension)), None)
        return None if last and last.undone else last


@dataclass
class ClassDecisions:
    """The decisions that bear on everyone."""

    voids: dict[tuple[str, str], Void] = field(default_factory=dict)
    accepted: dict[tuple[str, str], list[Acceptance]] = field(default_factory=dict)


class History:
    def __init__(
        self,
        issues: Mapping[str, Issue],
        submissions: Sequence[Entry[Submission]],
        decisions: Sequence[Entry[AnyDecision]],
        rule: LateRule = _NO_RULE,
    ) -> None:
        self.issues = issues
        self.class_decisions = ClassDecisions()
        self.by_student: defaultdict[str, StudentHistory] = defaultdict(StudentHistory)
        self.attempts = list(_attempts(submissions, decisions, rule))
        self.recalled = _recalled(decisions, self.attempts)
        self.standing = [issue for issue in issues.values() if issue.code not in self.recalled]
        """The papers that a student may hold."""
        self.shared = [issue for issue in self.standing if issue.student is None]
        if any(attempt.submission.scan_info for attempt in self.attempts):
            self.attempts = _with_pages_tied(self.attempts, decisions, self.shared)
        for issue in self.standing:
            if issue.student:
                self.by_student[issue.student].papers.append(issue)
        first = {e.submission: e for *_, e in reversed(decisions) if isinstance(e, Withdrawal)}
        self.undone_uploads = {name for name, each in first.items() if each.reason == UNDO}
        """Submissions whose taking in was undone, which may therefore be taken in again."""
        owners = {}
        for attempt in self.attempts:
            if student := attempt.submission.student:
                self.by_student[student].attempts.append(attempt)
                owners[attempt.id] = student
        for entry in decisions:
            self._apply(entry, owners)

    @property
    def unmatched(self) -> list[Attempt]:
        """Work that is nobody's yet, unless the same file has since been matched or read.

        The first page of a bundle stands for all of it, and shows all its pages.
        """
        matched = {_content(each) for each in self.attempts if each.submission.student}
        read = {
            scan_info.file: each.batch
            for each in self.attempts
            if (scan_info := each.submission.scan_info)
        }
        bundles: dict[str, list[Attempt]] = {}
        for attempt in self.attempts:
            work = attempt.submission
            settled = _content(attempt) in matched or read.get(work.digest, 0) > attempt.batch
            if not (work.student or attempt.withdrawn or settled):
                bundles.setdefault(attempt.bundle or attempt.id, []).append(attempt)
        return [_as_one(bundle) for bundle in bundles.values()]

    def _apply(self, entry: Entry[AnyDecision], owners: Mapping[str, str]) -> None:
        decision = entry.value
        match decision:
            case Void():
                self.class_decisions.voids[decision.slot, decision.part] = decision
                if decision.undone:
                    del self.class_decisions.voids[decision.slot, decision.part]
                return
            case Acceptance():
                accepted = self.class_decisions.accepted.setdefault(
                    (decision.slot, decision.part), []
                )
                same = decision.key, decision.answer
                accepted[:] = [each for each in accepted if (each.key, each.answer) != same]
                if not decision.undone:
                    accepted.append(decision)
                return
            case Recall():
                if holder := self.issues[decision.code].student:
                    self.by_student[holder].decisions.append(entry)
                return
            case Withdrawal() | HandInTime():
                if decision.submission in owners:
                    self.by_student[owners[decision.submission]].decisions.append(entry)
                return
        own_history = self.by_student[decision.student]
        own_history.decisions.append(entry)
        match decision:
            case ManualMark():
                own_history.marks.append(Entry(entry.number, entry.at, entry.batch, decision))
            case Excusal():
                own_history.excusal = None if decision.undone else decision


def _recalled(decisions: Sequence[Entry[AnyDecision]], attempts: Sequence[Attempt]) -> set[str]:
    """The codes of the papers that were taken back, and that no work or mark by hand is for."""
    last = {each.code: each for *_, each in decisions if isinstance(each, Recall)}
    if not last:
        return set()
    marks = {
        (each.student, each.code, each.slot, each.part): each
        for *_, each in decisions
        if isinstance(each, ManualMark)
    }
    used = {each.submission.code for each in attempts if not each.withdrawn}
    used.update(each.code for each in marks.values() if each.settles)
    return {code for code, each in last.items() if not (each.undone or code in used)}


def _content(attempt: Attempt) -> tuple[object, ...]:
    submission = attempt.submission
    if submission.scan_info:
        return (submission.digest,)
    return submission.source, submission.responses, submission.digest


def _as_one(bundle: Sequence[Attempt]) -> Attempt:
    in_order = sorted(bundle, key=lambda each: each.submission.page_order)
    pages = tuple(name for each in in_order for name in each.submission.pages)
    return changed(in_order[0], submission=replace(in_order[0].submission, pages=pages))


def _assignments(decisions: Sequence[Entry[AnyDecision]]) -> dict[str, tuple[int, Assignment]]:
    """Those that stand, by submission, each with its number in the records."""
    last = {e.submission: (n, e) for n, _, _, e in decisions if isinstance(e, Assignment)}
    return {name: pair for name, pair in last.items() if not pair[1].undone}


def _with_pages_tied(
    attempts: Sequence[Attempt], decisions: Sequence[Entry[AnyDecision]], shared: Sequence[Issue]
) -> list[Attempt]:
    assigned = {name: number for name, (number, _) in _assignments(decisions).items()}
    undone = {e.value.student: e.value.undone for e in decisions if isinstance(e.value, Excusal)}
    excused = [student for student in undone if not undone[student]]
    return tie_pages(attempts, assigned, {issue.code for issue in shared}, excused)


def _attempts(
    submissions: Sequence[Entry[Submission]],
    decisions: Sequence[Entry[AnyDecision]],
    rule: LateRule,
) -> Iterable[Attempt]:
    made = [entry.value for entry in decisions]
    assigned = {name: each for name, (_, each) in _assignments(decisions).items()}
    withdrawn = {each.submission: not each.undone for each in made if isinstance(each, Withdrawal)}
    timed = {each.submission: each for each in made if isinstance(each, HandInTime)}
    for number, at, batch, submission in submissions:
        identity = submission.id
        if (time := timed.get(identity)) and not time.undone:
            submission = replace(submission, sent=time.sent, unread_time=time.unread, untimed=False)
        if submission.sent:
            submission = replace(submission, sent=rule.local(submission.sent))
        if assignment := assigned.get(identity):
            # Saying whose a file is does not make it readable.
            doubts = () if submission.responses or submission.scan_info else submission.doubts
            submission = replace(
                submission, student=assignment.student, code=assignment.code, doubts=doubts
            )
        yield Attempt(identity, number, at, batch, submission, withdrawn.get(identity, False))
