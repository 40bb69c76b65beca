"""Take the work, scans, decisions and mail log that another copy of the records has and these lack.

An entry keeps its time and its text, by which it is known if it comes again by any way.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import msgspec

from quizgen.course.folder import Course
from quizgen.course.storage import backups
from quizgen.course.storage.identity import id_of, id_of_copy
from quizgen.course.storage.records import (
    DECISIONS,
    DELIVERIES,
    EDITIONS,
    LAYOUTS,
    RULES,
    SUBMISSIONS,
    Entry,
    Kind,
    Records,
)
from quizgen.course.storage.scan_store import ScanStore
from quizgen.exchange.review.merging import Merged, UnappliedMark
from quizgen.grading.decisions.conflicts import (
    Conflict,
    SeenPart,
    Settled,
    matter_of,
    require_no_conflict,
    require_no_rival,
    says,
)
from quizgen.grading.marks.recorded_verdicts import Verdicts
from quizgen.grading.state import QuizState, quiz_state
from quizgen.grading.work.late_rules import described
from quizgen.model.decisions import (
    AnyDecision,
    Assignment,
    Excusal,
    Extension,
    HandInTime,
    ManualMark,
    Recall,
    Withdrawal,
)
from quizgen.model.errors import QuizgenError
from quizgen.model.submission import Submission

T = TypeVar("T")


def is_records(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0" or path.suffix == ".sqlite"


@contextmanager
def opened_copy(course: Course, path: Path) -> Iterator[Records]:
    """A scratch copy of it, so that bringing it up to today's format leaves the file alone."""
    if id_of_copy(path) != id_of(course.records.path):
        raise QuizgenError("these are another course's records, so nothing was merged.", path)
    with TemporaryDirectory() as scratch:
        backups.copy_records(path, Path(scratch, path.name))
        with closing(Records(Path(scratch, path.name))) as records:
            yield records


class CopyMerge:
    """Call `run` in a transaction."""

    def __init__(
        self, state: QuizState, theirs: Records, path: Path, merged: Merged, *, replace: bool
    ) -> None:
        self._course, self._quiz, self._ours = state.course, state.quiz, state.course.records
        self._theirs, self._path, self._merged, self._replace = theirs, path, merged, replace
        self._their_papers = theirs.papers(state.quiz.id)
        self._codes: defaultdict[str, list[str]] = defaultdict(list)
        for issue in self._their_papers.issues.values():
            if issue.student:
                self._codes[issue.student].append(issue.code)

    def require_same_quiz(self) -> None:
        """Without the copy's correction, its work would get other marks here than it has there."""
        quiz, name, theirs, ours = self._quiz.id, self._quiz.name, self._theirs, self._ours
        editions = [entry.value for entry in ours.entries(quiz, EDITIONS)]
        rules = [self._state.stated_rules, *(entry.value for entry in ours.entries(quiz, RULES))]
        edition, stated = theirs.latest(quiz, EDITIONS), theirs.latest(quiz, RULES)
        steps = []
        if edition and all(each.drawing < edition.drawing for each in editions):
            steps.append(
                f"It was redrawn: copy any edits, and run `quizgen build {name} --redraw`."
            )
        elif edition and all(each.sources != edition.sources for each in editions):
            steps.append(f"It was amended: copy the edited files, and run `quizgen amend {name}`.")
        if len(Verdicts(theirs, quiz).regradings) > len(Verdicts(ours, quiz).regradings):
            steps.append(f"It was regraded: run `quizgen regrade {name}`.")
        if stated and all((e.late, e.weight) != (stated.late, stated.weight) for e in rules):
            steps.append(f"Its rules became {described(stated)}: set the same here.")
        if steps:
            raise QuizgenError(
                f"nothing was merged, because {name} was changed in this copy and not here. "
                f"{' '.join(steps)} Then merge again. To keep your own quiz, add --as-recorded.",
                self._path,
            )

    def run(self, *, with_scans: bool) -> None:
        quiz = self._quiz.id
        self._ours.add_verdicts(quiz, self._theirs.verdicts(quiz))
        _add(self._ours, quiz, LAYOUTS, self._new(LAYOUTS))
        take_mail_log(self._ours, self._theirs)
        work = list(self._submissions())
        if with_scans:
            self._copy_scans([entry.value for entry in work])
        _add(self._ours, quiz, SUBMISSIONS, work)
        self._merged.submissions += len(work)
        # Marks are weighed last, against the work and the excuses that came with them.
        for by_hand in (False, True):
            decisions = list(self._decisions(by_hand))
            _add(self._ours, quiz, DECISIONS, decisions)
            self._merged.decisions += (entry.value for entry in decisions)
        self._note_the_rest()

    @property
    def _state(self) -> QuizState:
        return quiz_state(self._course, self._quiz)

    def _new(self, kind: Kind[T]) -> list[Entry[T]]:
        return _lacking(self._theirs, self._ours, self._quiz.id, kind)

    def _unseen(self, kind: Kind[T]) -> list[Entry[T]]:
        """What was recorded here, and the copy cannot have known of."""
        return _lacking(self._ours, self._theirs, self._quiz.id, kind)

    def _submissions(self) -> Iterator[Entry[Submission]]:
        state = self._state
        ours = {attempt.id for attempt in state.history.attempts}
        theirs = {entry.value.id for entry in self._theirs.entries(self._quiz.id, SUBMISSIONS)}
        rivals = {
            each.submission.student: each.submission
            for each in state.history.attempts
            if each.id not in theirs and not each.withdrawn and not each.submission.scan_info
        }
        for entry in self._new(SUBMISSIONS):
            work = entry.value
            if work.id in ours:
                continue
            with self._weighed(work.student or "", work.source) as sound:
                self._require_same_papers(state, work.student, work.code)
                if work.student and (rival := rivals.get(work.student)):
                    raise Settled(f"other work of theirs, {rival.source}, was graded here.")
                for code in [work.code] if work.code else self._codes[work.student or ""]:
                    if code in state.papers and (added := self._added_here(state, code)):
                        raise Settled(f"part {added} was added here, and the work may lack it.")
            if sound:
                yield entry

    def _decisions(self, by_hand: bool) -> Iterator[Entry[AnyDecision]]:
        """The copy's last word on each matter, if it is new and nothing here stands against it."""
        state = self._state
        ours: defaultdict[object, list[Entry[AnyDecision]]] = defaultdict(list)
        for entry in self._ours.entries(self._quiz.id, DECISIONS):
            ours[matter_of(entry.value)].append(entry)
        last = {matter_of(e.value): e for e in self._theirs.entries(self._quiz.id, DECISIONS)}
        unseen = {entry.number for entry in self._unseen(DECISIONS)}
        work = {attempt.id for attempt in state.history.attempts}
        for entry in self._new(DECISIONS):
            wanted, made = entry.value, ours[matter_of(entry.value)]
            if last[matter_of(wanted)] != entry or isinstance(wanted, ManualMark) != by_hand:
                continue
            if isinstance(wanted, Recall):  # It goes with a drawing, which is not merged.
                continue
            if made and says(made[-1].value) == says(wanted):
                self._merged.unchanged += 1
                continue
            student, code = (getattr(wanted, name, None) for name in ("student", "code"))
            with self._weighed(student or "", self._label(wanted)) as sound:
                self._require_same_papers(state, student, code)
                if (
                    isinstance(wanted, Assignment | Withdrawal | HandInTime)
                    and wanted.submission not in work
                ):
                    raise Conflict("it is about work that was not merged.")
                if isinstance(wanted, Excusal | Extension):
                    makeup = state.history.by_student[wanted.student].makeup
                    if makeup and makeup.code not in self._their_papers:
                        raise Settled("they were given a make-up here, and this would apply to it.")
                if isinstance(wanted, ManualMark):
                    since = max((e.number for e in made if e.number not in unseen), default=0)
                    require_no_conflict(state, self._seen(state, wanted, since), wanted)
                elif made and made[-1].number in unseen:
                    require_no_rival(made[-1].value, wanted)
            if sound:
                yield entry

    def _added_here(self, state: QuizState, code: str) -> str:
        theirs = self._their_papers
        if code not in theirs or theirs.issues[code].digest == state.papers.issues[code].digest:
            return ""
        return min(state.papers[code].labels - theirs[code].labels, default="")

    def _seen(self, state: QuizState, mark: ManualMark, since: int) -> SeenPart:
        theirs, ours = (
            [(p.prompt, p.answer) for v, p in paper.parts() if (v.slot, p.name) == _place(mark)]
            for paper in (self._their_papers[mark.code], state.papers[mark.code])
        )
        wording = None if theirs == ours else self._their_papers.issues[mark.code].digest
        label = self._label(mark)
        return SeenPart(mark.student, mark.code, label, since, mark.seen, wording=wording)

    def _label(self, decision: AnyDecision) -> str:
        if not isinstance(decision, ManualMark):
            return type(decision).__name__.lower()
        parts = self._their_papers[decision.code].parts()
        return next((p.label for v, p in parts if (v.slot, p.name) == _place(decision)), "")

    def _require_same_papers(self, state: QuizState, student: str | None, code: str | None) -> None:
        theirs, ours = self._their_papers, state.papers
        codes = [code] if code and code in theirs else self._codes[student or ""]
        if (student and student not in state.everyone) or any(each not in ours for each in codes):
            raise Conflict(
                "the student or their paper is only in the copy. Enrol them and run the same "
                "`quizgen build` or `quizgen makeup` here, which draws the same paper; then "
                "merge again."
            )
        for each in codes:
            if theirs.issues[each].digest == ours.issues[each].digest:
                continue
            there, here = theirs[each], ours[each]
            numbers = {variant.slot: variant.parameters for variant in here.variants}
            if any(numbers.get(v.slot, v.parameters) != v.parameters for v in there.variants):
                raise Conflict(f"paper {each} has other numbers in the copy.")

    @contextmanager
    def _weighed(self, student: str, label: str) -> Iterator[list[bool]]:
        """Lists any conflict. Afterwards, what it yielded is true if the entry may be taken."""
        sound: list[bool] = []
        try:
            yield sound
        except Conflict as conflict:
            settled = isinstance(conflict, Settled)
            if not (settled and self._replace):
                mend = " --replace overrides that." if settled else ""
                message = f"{self._path}: {conflict}{mend}"
                self._merged.conflicts.append(UnappliedMark(student, label, message))
                return
        sound.append(True)

    def _copy_scans(self, work: Sequence[Submission]) -> None:
        folder = self._path.parent
        root = folder.parent if folder.name == backups.FOLDER else folder
        theirs, ours = ScanStore(root / "scans"), self._course.scans
        for each in work:
            crops = (name for one in each.responses for name in (one.image, one.page))
            for name in filter(None, {*each.pages, *crops}):
                if not (ours.folder / name).is_file():
                    ours.put(theirs.get(name))

    def _note_the_rest(self) -> None:
        if others := [
            quiz
            for quiz in self._theirs.quizzes()
            if quiz != self._quiz.id
            and any(_lacking(self._theirs, self._ours, quiz, kind) for kind in _MARKING)
        ]:
            self._merged.notes.append(
                f"{self._path} also has work or decisions for {', '.join(others)}. Merge each too."
            )


_MARKING: Sequence[Kind[Any]] = SUBMISSIONS, DECISIONS


def take_mail_log(ours: Records, theirs: Records) -> None:
    """Of every quiz. A letter stays sent, whichever records are kept."""
    with ours.transaction():
        for quiz in ours.quizzes():
            _add(ours, quiz, DELIVERIES, _lacking(theirs, ours, quiz, DELIVERIES))


def _add(records: Records, quiz: str, kind: Kind[T], entries: Sequence[Entry[T]]) -> None:
    batches: dict[int, int] = {}
    for entry in entries:
        batch = batches.setdefault(entry.batch, records.last_entry() + 1)
        row = entry.at, quiz, kind.name, batch, _body(entry).decode()
        records.run("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?)", *row)


def _lacking(has: Records, lacks: Records, quiz: str, kind: Kind[T]) -> list[Entry[T]]:
    known = Counter((entry.at, _body(entry)) for entry in lacks.entries(quiz, kind))
    found = []
    for entry in has.entries(quiz, kind):
        known[key := (entry.at, _body(entry))] -= 1
        if known[key] < 0:
            found.append(entry)
    return found


def _body(entry: Entry[T]) -> bytes:
    return msgspec.json.encode(entry.value)


def _place(mark: ManualMark) -> tuple[str, str]:
    return mark.slot, mark.part
