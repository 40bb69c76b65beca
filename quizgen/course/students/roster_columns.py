"""Which columns of a table say who its students are."""

import re
from dataclasses import dataclass

from quizgen.course.students import moodle_columns
from quizgen.tables.cells import plain
from quizgen.tables.table import Header, Table


def _titles(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(", "))


# The titles that each column goes by. Where a table has several, the first counts.
IDS = _titles(
    "SIS User ID, OrgDefinedId, Student ID, ID number, Student number, Student ID number, "
    "Student no, University ID, Matriculation number, Matrikelnummer, ID-Nummer, "
    "Numéro d'identification, Número de ID, Roll number, Roll no, SID, UID, ID, User ID"
)
LOGINS = _titles("SIS Login ID, Username, Login, Login ID, NetID, Anmeldename")
EMAILS = _titles(
    "Email, Email address, Student email, Mail, E-Mail-Adresse, Adresse de courriel, "
    "Dirección de correo"
)
NAMES = _titles("Full name, Student name, Name, Student, Vollständiger Name, Nom complet")
_GIVEN = _titles("First name, Given name, Given names, Forename, First, Vorname, Prénom, Nombre")
_FAMILY = _titles(
    "Last name, Family name, Surname, Last, Nachname, Nom de famille, Nom, Apellido(s)"
)
_SECTIONS = _titles("Section, Sections, Group, Groups, Tutorial, Gruppen, Groupes, Grupos")
# Only an LMS writes these, and in its exports an id may be missing.
_LMS_MARKS = _titles(
    "SIS Login ID, End-of-Line Indicator, Last Access, Availability, ID number, ID-Nummer, "
    f"Groups, Gruppen, Groupes, Grupos, {moodle_columns.EXPORTED}"
)
_BLACKBOARD_COLUMN = re.compile(r"\|\d+\s*$")
KNOWN = {
    plain(title) for title in (*IDS, *LOGINS, *EMAILS, *NAMES, *_GIVEN, *_FAMILY, *_SECTIONS, "")
}


@dataclass(frozen=True)
class Columns:
    id: int | None
    lms_id: int | None
    participant: int | None
    login: int | None
    email: int | None
    name: int | None
    given: int | None
    family: int | None
    section: int | None
    canvas: bool
    lms: bool


def student_header(table: Table) -> Header | None:
    """The header of a list of students. Moodle's has English names, whatever its language."""
    return (
        moodle_columns.worksheet_header(table)
        or moodle_columns.export_header(table)
        or table.header_where(_names_students)
        or moodle_columns.participants_header(table)
    )


def _names_students(header: Header) -> bool:
    """Whether a row is the header of a list of students."""
    titles = [name for name in header.names if name]
    named = header.has(*NAMES, *_GIVEN, *_FAMILY) or KNOWN.issuperset(titles)
    return named and header.has(*IDS, *LOGINS, *EMAILS, "Identifier")


def columns_of(header: Header) -> Columns:
    # Canvas's `ID` is its own number for the student, never the university's.
    canvas = header.has("ID") and header.has("SIS Login ID", "SIS User ID")
    worksheet = moodle_columns.is_worksheet(header)
    own_ids = [title for title in IDS if not (canvas and title == "ID")]
    given, family = header.column(*_GIVEN), header.column(*_FAMILY)
    if given is not None and family is None:
        family = header.column("Name")
    elif family is not None and given is None:
        given = header.column("Name")
    halves = given is not None and family is not None
    return Columns(
        id=header.column(*own_ids, *([] if worksheet else ["Identifier"])),
        lms_id=header.column("ID") if canvas else None,
        participant=header.column("Identifier") if worksheet else None,
        login=header.column(*LOGINS),
        email=header.column(*EMAILS),
        name=None if halves else header.column(*NAMES),
        given=given,
        family=family,
        section=header.column(*_SECTIONS),
        canvas=canvas,
        lms=canvas
        or header.has(*_LMS_MARKS)
        or any(map(_BLACKBOARD_COLUMN.search, header.row.cells)),
    )
