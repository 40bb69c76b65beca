"""The sheets of one quiz, derived from the records and remembered until their inputs change."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from quizgen.course.records import DECISIONS, SUBMISSIONS, Records
from quizgen.files import write_file
from quizgen.grading.history import History
from quizgen.grading.sheets import sheet_of
from quizgen.model.late_rule import LateRule
from quizgen.model.marks import Sheet
from quizgen.model.progress import Progress, silent
from quizgen.model.student import Student


class Markbook:
    """A view of the records at one moment. The memory is disposable, and outlives the view."""

    def __init__(self, records: Records, quiz: str, rule: LateRule, memory: "Memory") -> None:
        self.papers = records.papers(quiz)
        self.history = History(
            self.papers.issues,
            records.entries(quiz, SUBMISSIONS),
            records.entries(quiz, DECISIONS),
            rule,
        )
        self._rule = rule
        self._memory = memory
        common = rule, self.history.shared, self.history.class_decisions
        self._common = hashlib.sha256(repr(common).encode()).digest()

    def stamp(self, student: Student) -> bytes:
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

    def sheet(self, student: Student) -> Sheet:
        return self._memory.recall(
            student.id,
            self.stamp(student),
            lambda: sheet_of(student, self.history, self.papers, self._rule),
        )

    def sheets(self, students: Iterable[Student], progress: Progress = silent) -> list[Sheet]:
        return [self.sheet(student) for student in progress(list(students), "Grading")]


class Memory:
    """Sheets by student, each with the stamp of its inputs."""

    def __init__(self, path: Path, version: str) -> None:
        self._path, self._version = path, version
        self._packed: dict[str, tuple[bytes, msgspec.Raw]] = {}
        self._sheets: dict[str, tuple[bytes, Sheet]] = {}
        self._changed = False
        with suppress(OSError, msgspec.DecodeError):
            shape = tuple[str, dict[str, tuple[bytes, msgspec.Raw]]]
            written_by, packed = msgspec.msgpack.decode(path.read_bytes(), type=shape)
            if written_by == version:
                self._packed = packed

    def recall(self, student: str, stamp: bytes, derive: Callable[[], Sheet]) -> Sheet:
        if student in self._packed:
            known, packed = self._packed.pop(student)
            self._sheets[student] = known, msgspec.msgpack.decode(packed, type=Sheet)
        if student not in self._sheets or self._sheets[student][0] != stamp:
            self._sheets[student] = stamp, derive()
            self._changed = True
        return self._sheets[student][1]

    def save(self) -> None:
        if self._changed:
            everything = {**self._packed, **self._sheets}
            write_file(self._path, msgspec.msgpack.encode((self._version, everything)))
            self._changed = False
