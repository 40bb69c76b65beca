"""Lists of who handed in when: Moodle's grading worksheet, and Canvas's report of late work."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from quizgen.course.students.moodle_columns import SUBMITTED, worksheet_header
from quizgen.course.students.roster import people_in
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.lms_names import LmsName, lms_name
from quizgen.submissions.times import Moment, read_times
from quizgen.tables.cells import plain
from quizgen.tables.table import MAX_TABLE_MB, Header, Table, read_tables

_SUFFIXES = ".csv", ".tsv", ".xlsx"
_CANVAS_TIME = "Submitted Date", "Submission Date", "Submitted At"


@dataclass(frozen=True)
class HandIn:
    person: Student
    """As the row has them."""
    uploader: LmsName
    moment: Moment
    group: str = ""

    def covers(self, upload: LmsName) -> bool:
        if self.group:
            return upload.lms == "moodle" and plain(upload.name) == plain(self.group)
        if (upload.lms, upload.number) != (self.uploader.lms, self.uploader.number):
            return False
        return upload.late if upload.lms == "canvas" else upload.may_name(self.person)


@dataclass(frozen=True)
class HandInList:
    path: Path
    table: Table
    header: Header

    @property
    def is_worksheet(self) -> bool:
        return self.header.has("Identifier")

    def groups(self) -> dict[str, list[Student]]:
        """The people in each group, by its `plain` name."""
        groups: dict[str, list[Student]] = {}
        for row, person in people_in(self.table, self.header) if self.is_worksheet else ():
            if group := plain(row.get(self.header.column("Group"))):
                groups.setdefault(group, []).append(person)
        return groups

    def hand_ins(self, titles: Sequence[str], issued: IssuedPapers) -> list[HandIn]:
        """`titles` are what the quiz may be called in a report that lists several."""
        header = self.header
        when = header.column(SUBMITTED, *_CANVAS_TIME)
        people = [(r, p) for r, p in people_in(self.table, header) if r.get(when).strip("-")]
        if not self.is_worksheet:
            task, wanted = header.column("Assignment Name"), set(map(_words, titles))
            people = [(row, person) for row, person in people if _words(row.get(task)) in wanted]
            if not people:
                raise QuizgenError(
                    f"it lists no work for an assignment called '{titles[0]}'. If Canvas has "
                    "another name for the quiz, replace that name in the file.",
                    self.table.source,
                )
        moments = read_times([row.get(when) for row, _ in people], issued.due, issued.zone)
        return [
            HandIn(
                person,
                LmsName("moodle", "", "".join(person.participants)),
                moment,
                row.get(header.column("Group")),
            )
            if self.is_worksheet
            else HandIn(person, LmsName("canvas", "", row.get(header.column("Student ID"))), moment)
            for (row, person), moment in zip(people, moments, strict=True)
        ]


def is_hand_in_list(table: Table) -> bool:
    return _header(table) is not None


def hand_in_lists(paths: Sequence[Path]) -> Iterator[HandInList]:
    """Those that are named, or lie directly in a named folder. No student's upload is one."""
    for path in dict.fromkeys(paths):
        with suppress(OSError):
            for file in sorted(path.iterdir()) if path.is_dir() else [path]:
                if file.suffix.lower() in _SUFFIXES and not lms_name(str(file.absolute())):
                    yield from _lists_in(file)


def _lists_in(path: Path) -> Iterator[HandInList]:
    tables = []
    with suppress(QuizgenError):  # Reading it as work or as a roster gives the reason.
        if path.is_file() and path.stat().st_size <= MAX_TABLE_MB * 2**20:
            tables = read_tables(path.read_bytes(), str(path))
    return (HandInList(path, table, header) for table in tables if (header := _header(table)))


def _header(table: Table) -> Header | None:
    return worksheet_header(table) or table.header("Student ID", "Assignment Name", _CANVAS_TIME)


def _words(title: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+|\d+", title.casefold()))
