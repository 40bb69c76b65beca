"""The sheets of one quiz, added up from the records and remembered until their inputs change."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from quizgen.course.records import DECISIONS, SUBMISSIONS, Records
from quizgen.files import write_file
from quizgen.grading.history import History
from quizgen.grading.recorded_verdicts import Verdicts
from quizgen.grading.sheets import sheet_of
from quizgen.model.late_rule import LateRule
from quizgen.model.marks import Judgement, Sheet
from quizgen.model.progress import Progress, silent
from quizgen.model.student import Student


class Markbook:
    """A view of the records at one moment. A verdict is recorded when a sheet first needs it."""

    def __init__(self, records: Records, quiz: str, rule: LateRule, memory: "Memory") -> None:
        self.papers = records.papers(quiz)
        submissions = records.entries(quiz, SUBMISSIONS)
        self.history = History(
            self.papers.issues, submissions, records.entries(quiz, DECISIONS), rule
        )
        self.verdicts = Verdicts(records, quiz, memory.reached)
        self._rule, self._memory = rule, memory
        memory.follow_rollbacks()
        judged = self.verdicts.regradings, list(self.verdicts.kept)
        common = rule, self.history.shared, self.history.class_decisions, judged
        self._common = hashlib.sha256(repr(common).encode()).digest()

    def sheet(self, student: Student) -> Sheet:
        return self.sheets([student])[0]

    def sheets(self, students: Iterable[Student], progress: Progress = silent) -> list[Sheet]:
        try:
            return [self._sheet(student) for student in progress(list(students), "Grading")]
        finally:
            self.verdicts.save()

    def _sheet(self, student: Student) -> Sheet:
        stamp = self._stamp(student)
        sheet = self._memory.recall(student.id, stamp)
        if sheet is None:
            sheet = sheet_of(student, self.history, self.papers, self._rule, self.verdicts)
            self._memory.keep(student.id, stamp, sheet)
        return sheet

    def _stamp(self, student: Student) -> bytes:
        """Changes whenever the student's sheet might."""
        own_history = self.history.by_student[student.id]
        attempts = [
            (a.id, a.batch, a.submission.code, a.submission.doubts, a.withdrawn)
            for a in own_history.attempts
        ]
        codes = {each.submission.code for each in own_history.attempts}
        codes.update(entry.value.code for entry in own_history.marks)
        answered = sorted(self.history.issues[code].digest for code in codes if code)
        inputs = student, own_history.papers, answered, attempts, own_history.decisions
        return hashlib.sha256(self._common + msgspec.msgpack.encode(inputs)).digest()


class Memory:
    """Sheets by student, each with the stamp of its inputs. It only saves adding them up again.

    It forgets a sheet whose verdicts the records may lack, after a rollback or a restored backup.
    """

    _decoder = msgspec.msgpack.Decoder(Sheet)

    def __init__(self, records: Records, path: Path, version: str) -> None:
        self.records, self._path, self._version = records, path, version
        self.reached: dict[str, Judgement] = {}
        self._sheets: dict[str, tuple[bytes, Sheet | msgspec.Raw]] = {}
        self._unsaved: set[str] = set()
        self._rollbacks = records.rollbacks
        with suppress(OSError, msgspec.DecodeError):
            shape = tuple[str, tuple[int, str], dict[str, tuple[bytes, msgspec.Raw]]]
            written_by, last, packed = msgspec.msgpack.decode(path.read_bytes(), type=shape)
            if written_by == version and records.last_verdict(last[0]) == last:
                self._sheets.update(packed)
        self._last = records.last_verdict()

    def follow_rollbacks(self) -> None:
        if self._rollbacks != self.records.rollbacks:
            self._rollbacks = self.records.rollbacks
            if self.records.last_verdict(self._last[0]) != self._last:
                self._sheets.clear()
            while self._unsaved:
                self._sheets.pop(self._unsaved.pop(), None)
            self._last = self.records.last_verdict()

    def recall(self, student: str, stamp: bytes) -> Sheet | None:
        known, sheet = self._sheets.get(student, (None, None))
        if known != stamp:
            return None
        if isinstance(sheet, msgspec.Raw):
            sheet = self._decoder.decode(sheet)
            self._sheets[student] = stamp, sheet
        return sheet

    def keep(self, student: str, stamp: bytes, sheet: Sheet) -> None:
        self._sheets[student] = stamp, sheet
        self._unsaved.add(student)

    def save(self) -> None:
        self.follow_rollbacks()
        if self._unsaved:
            self._last = self.records.last_verdict()
            content = self._version, self._last, self._sheets
            write_file(self._path, msgspec.msgpack.encode(content))
            self._unsaved.clear()
