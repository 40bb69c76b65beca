"""Class lists, as an LMS exports them or a person types them."""

import logging
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from quizgen.course.students import moodle_columns
from quizgen.course.students.directory import Directory, only, tidy_id
from quizgen.course.students.roster_columns import KNOWN, Columns, columns_of, student_header
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student
from quizgen.tables.cells import DateCell, Row, plain
from quizgen.tables.table import Header, Table, read_tables

_NOT_STUDENTS = {"pointspossible", "teststudent", "studenttest", "demostudent", "zzdemozzstudent"}


@dataclass(frozen=True)
class _Listing:
    """One table of students."""

    table: Table
    header: Header
    columns: Columns


def read_roster(*paths: Path, known: Collection[str] = ()) -> list[Student]:
    """The students in these files. Later files add students, and identities of earlier ones.

    Nobody with a `known` id is taken for staff.
    """
    listings = [listing for path in paths for listing in _listings(path)]
    listings.sort(key=lambda listing: _rank(listing.columns))
    students: list[Student] = []
    for listing in listings:
        if not students:
            _require_ids(listing)
        students = _merged(students, listing)
    if staff := _staff(listings) - set(known):
        logging.getLogger(__name__).warning(
            f"Taken for staff, having no group and no ID number in Moodle: "
            f"{', '.join(sorted(staff))}. If one is a student, type a group into their row."
        )
        students = [each for each in students if each.id not in staff]
    if not students:
        names = ", ".join(map(str, paths))
        raise QuizgenError(f"{names}: no students are listed. Add a row for each under the header.")
    return students


def _staff(listings: list[_Listing]) -> set[str]:
    """Moodle's list of participants has no roles. Its few people outside all groups teach."""
    if not any(moodle_columns.is_participants(listing.header) for listing in listings):
        return set()
    outside, listed = set(), set()
    for listing in listings:
        people = [person for _, person in _people(listing)]
        odd = {each.email for each in people if not (each.id or each.section)}
        if not moodle_columns.is_participants(listing.header) or 4 * len(odd) > len(people):
            odd = set()
        outside |= odd
        listed |= {each.email for each in people} - odd
    return outside - listed - {""}


def _rank(columns: Columns) -> tuple[bool, bool]:
    return columns.id is None, columns.participant is not None


def _listings(path: Path) -> list[_Listing]:
    try:
        tables = read_tables(path.read_bytes(), str(path))
    except OSError as error:
        raise QuizgenError(
            f"{path}: {error.strerror}. Save the class list there, with columns id and name."
        ) from None
    headers = [(table, student_header(table)) for table in tables]
    found = [_Listing(table, header, columns_of(header)) for table, header in headers if header]
    if not found:
        raise _unknown_header(tables[0], max(tables[0].rows[:10], key=lambda row: row.width))
    return found


def _require_ids(listing: _Listing) -> None:
    columns = listing.columns
    if columns.id is None and columns.participant is not None:
        raise QuizgenError(
            f"{listing.table.source}: a Moodle grading worksheet has no student ids. Use the "
            "list of participants as the roster, and give the worksheet as a further roster file."
        )
    # A login or an address can stand in, unless the ids may be there under a title unknown to us.
    if columns.id is None and not columns.lms and not KNOWN.issuperset(listing.header.names):
        raise _unknown_header(listing.table, listing.header.row)


def _unknown_header(table: Table, row: Row) -> QuizgenError:
    found = ", ".join(repr(cell[:30]) for cell in row.cells[:8])
    return QuizgenError(
        f"{table.place(row)}: cannot tell which columns hold the id and the name among {found}. "
        "Name the columns in the first row like this (email and section are optional):\n"
        "  id,name,email,section"
    )


def people_in(table: Table, header: Header) -> list[tuple[Row, Student]]:
    """The students as the rows have them: an id may be empty."""
    return list(_people(_Listing(table, header, columns_of(header))))


def _people(listing: _Listing) -> Iterator[tuple[Row, Student]]:
    table, columns = listing.table, listing.columns
    for raw in table.below(listing.header):
        row = Row(raw.number, tuple(map(_printable, raw.cells)))
        name, sort_name = _names(row, columns)
        numbered = re.fullmatch(r"(.*?)(\d+)", row.get(columns.participant)[:100])
        student = Student(
            id=tidy_id(row.get(columns.id)),
            name=name,
            email=row.get(columns.email),
            section=str(row.get(columns.section)),
            login=tidy_id(row.get(columns.login)),
            lms_id=tidy_id(row.get(columns.lms_id)),
            participants=(numbered[2],) if numbered else (),
            moodle_names=(plain(numbered[1]), plain(name)) if numbered else (),
            sort_name=sort_name,
        )
        if _is_filler(row, student):
            continue
        if table.separator and row.width > len(listing.header.row.cells):
            raise QuizgenError(
                f"{table.place(row)}: there are more cells than column titles. Put quotation "
                f"marks around a name with {table.separator!r} in it."
            )
        rounded = re.fullmatch(r"\d[.,]\d+E\+\d+|\dE\+\d+", student.id, re.IGNORECASE)
        if rounded or isinstance(row.get(columns.id), DateCell):
            raise QuizgenError(
                f"{table.place(row)}: a spreadsheet turned the id into {student.id}. "
                "Format the column as text and enter the ids again."
            )
        yield row, student


def _printable(cell: str) -> str:
    """Without the control characters that some exports leave, which no page or file name takes."""
    return cell if cell.isprintable() else re.sub(r"[\x00-\x1f\x7f\ufeff\u200b]", " ", cell)


def _names(row: Row, columns: Columns) -> tuple[str, str]:
    """The name as it is said, and as it is sorted if the table tells."""
    whole, given, family = (
        " ".join(row.get(column).split())
        for column in (columns.name, columns.given, columns.family)
    )
    if columns.canvas and whole.count(", ") == 1:
        family, given = whole.split(", ")
    elif whole:
        return whole, ""
    return f"{given} {family}".strip(), f"{family}, {given}" if given and family else ""


def _is_filler(row: Row, student: Student) -> bool:
    """Whether the row is an LMS's test student, its points and settings, or a line of notes."""
    if not plain("".join(row.cells)):
        return True
    if student.login.endswith("_previewuser") or plain(student.name) == "zzdemozzstudent":
        return True
    if not student.id and plain(student.name) in _NOT_STUDENTS:
        return True
    if student.name or student.login or student.email or student.participants:
        return False
    return not student.id or (row.width == 1 and " " in student.id)


def _merged(known: list[Student], listing: _Listing) -> list[Student]:
    directory = Directory(known)
    students = dict(directory.students)
    people = list(_people(listing))
    neighbours = Directory(replace(person, id=str(row.number)) for row, person in people)
    seen: dict[str, Row] = {}
    for row, person in people:
        place = listing.table.place(row)
        if same := same_person(person, directory, neighbours):
            person = _combined(same, person)
        elif known and listing.columns.id is None:
            continue  # A table without ids only describes students who are already listed.
        elif not person.id:
            stand_in = person.login or person.email
            if not stand_in or not (listing.columns.lms or listing.columns.id is None):
                raise QuizgenError(f"{place}: {person.name} has no id. Give one, or drop the row.")
            person = replace(person, id=stand_in)
        first = seen.setdefault(person.id.casefold(), row)
        if first is not row:
            raise QuizgenError(
                f"{place}: duplicate id {person.id}, already in row {first.number} (letter case "
                "does not count). Give each student one row and an id of their own."
            )
        students[person.id] = replace(person, name=person.name or person.id)
    return list(students.values())


def same_person(person: Student, directory: Directory, neighbours: Directory) -> Student | None:
    """Who in the directory a row's person is. `neighbours` are the people of its own table."""
    if person.id:
        return directory.with_id(person.id)
    for account in (person.email, person.login):
        if account and (found := directory.find(account)):
            return found
    # A name decides only if it is unique in both tables and nothing speaks against it.
    found = only(directory.named(person.name))
    if found is None or len(neighbours.named(person.name)) > 1:
        return None
    return None if (found.email and person.email) or (found.login and person.login) else found


def _combined(first: Student, second: Student) -> Student:
    return replace(
        first,
        name=second.name if first.name == first.id else first.name,
        email=first.email or second.email,
        section=first.section or second.section,
        login=first.login or second.login,
        lms_id=first.lms_id or second.lms_id,
        participants=tuple(dict.fromkeys(first.participants + second.participants)),
        moodle_names=tuple(dict.fromkeys(first.moodle_names + second.moodle_names)),
        sort_name=first.sort_name or second.sort_name,
    )
