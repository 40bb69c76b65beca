"""The sheets of one quiz, added up from the records and remembered until their inputs change."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from quizgen.course.storage.records import DECISIONS, SUBMISSIONS, Issue, Records
from quizgen.grading.marks.outlines import Outline, outline_of
from quizgen.grading.marks.recorded_verdicts import Verdicts
from quizgen.grading.marks.sheets import sheets_of
from quizgen.grading.work.history import History
from quizgen.memo import Memo
from quizgen.model.late_rule import LateRule
from quizgen.model.marks import Judgement, Sheet
from quizgen.model.progress import Progress, silent
from quizgen.model.student import Student
from quizgen.model.submission import Submission

SAVED_SHEETS = ".sheets"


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
        self._stamps: dict[Student, bytes] = {}
        memory.follow_rollbacks()
        judged = self.verdicts.regradings, list(self.verdicts.kept)
        common = rule, self.history.shared, self.history.class_decisions, judged
        self._common = hashlib.sha256(repr(common).encode()).digest()

    def outline(self, code: str) -> Outline:
        digest, known = self.papers.issues[code].digest, self._memory.outlines
        outline = known.recall(code, digest.encode())
        if outline is None:
            if earlier := self._memory.reworded.get(digest):
                outline = known.recall(code, earlier.digest.encode())
            outline = outline or outline_of(self.papers[code])
            known.keep(code, digest.encode(), outline)
        return outline

    def sheet(self, student: Student) -> Sheet:
        return self.sheets([student])[0]

    def sheets(self, students: Iterable[Student], progress: Progress = silent) -> list[Sheet]:
        students = list(students)
        found = {each.id: sheet for each in students if (sheet := self._known_sheet(each))}
        if due := [each for each in students if each.id not in found]:
            made = sheets_of(due, self.history, self.papers, self._rule, self.verdicts)
            try:
                for sheet in progress(map(self._sharing_marks, made), "Grading", len(due)):
                    found[sheet.student.id] = sheet
                    self._memory.sheets.keep(sheet.student.id, self._stamps[sheet.student], sheet)
                    if sheet.code:  # The report will ask for it, and the paper is unpacked now.
                        self.outline(sheet.code)
            finally:
                self.verdicts.save()
        return [found[each.id] for each in students]

    def _sharing_marks(self, sheet: Sheet) -> Sheet:
        """A correction holds the class before and after, and changes few of its marks."""
        old = self._memory.sheets.outdated(sheet.student.id)
        if old is None or len(old.marks) != len(sheet.marks):
            return sheet
        marks = (a if a == b else b for a, b in zip(old.marks, sheet.marks, strict=True))
        return msgspec.structs.replace(sheet, marks=tuple(marks))

    def _known_sheet(self, student: Student) -> Sheet | None:
        known, reworded = self._memory.sheets, self._memory.reworded
        if not (stamp := self._stamps.get(student)):
            stamp = self._stamps[student] = self._stamp(student, {})
        sheet = known.recall(student.id, stamp)
        if sheet is None and reworded:
            sheet = known.recall(student.id, self._stamp(student, reworded))
            if sheet:
                known.keep(student.id, stamp, sheet)
        return sheet

    def _stamp(self, student: Student, instead: Mapping[str, Issue]) -> bytes:
        """Changes whenever the student's sheet might. Papers stand `instead` of these digests."""
        own_history = self.history.by_student[student.id]
        attempts = [
            (a.id, a.batch, a.submission.code, a.submission.doubts, a.withdrawn)
            for a in own_history.attempts
        ]
        codes = {each.submission.code for each in own_history.attempts}
        codes.update(entry.value.code for entry in own_history.marks)
        answered = [self.history.issues[code] for code in sorted(filter(None, codes))]
        papers = [instead.get(each.digest, each) for each in own_history.papers]
        digests = [instead.get(each.digest, each).digest for each in answered]
        inputs = student, papers, digests, attempts, own_history.decisions
        return hashlib.sha256(self._common + msgspec.msgpack.encode(inputs)).digest()


class Memory:
    """What need not be worked out again about one quiz.

    It forgets a sheet whose verdicts the records may lack, after a rollback or a restored backup.
    """

    def __init__(self, records: Records, folder: Path, version: str) -> None:
        self.records = records
        self.reached: dict[str, Judgement] = {}
        self.reworded: dict[str, Issue] = {}
        """By a paper's digest, an earlier state of it that differs only in its solutions."""
        self.sheets: Memo[Sheet] = Memo(folder / SAVED_SHEETS, version, Sheet)
        self.outlines: Memo[Outline] = Memo(folder / ".outlines", version, Outline)
        self.notebooks: Memo[Submission] = Memo(folder / ".notebooks", version, Submission)
        """What was read from each file."""
        self._rollbacks = records.rollbacks
        last = self.sheets.note
        if not last or records.last_verdict(last[0]) != last:
            self.sheets.clear()
        self._last = records.last_verdict()

    def follow_rollbacks(self) -> None:
        if self._rollbacks != self.records.rollbacks:
            self._rollbacks = self.records.rollbacks
            if self.records.last_verdict(self._last[0]) != self._last:
                self.sheets.clear()
            self.sheets.forget_unsaved()
            self._last = self.records.last_verdict()

    def save(self) -> None:
        self.follow_rollbacks()
        if self.sheets.unsaved:
            self._last = self.records.last_verdict()
            self.sheets.save(self._last)
        self.outlines.save()
        self.notebooks.save()
