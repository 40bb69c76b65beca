"""Which of our students each row of a gradebook is."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from quizgen.course.students.directory import Directory
from quizgen.course.students.roster import people_in, same_person
from quizgen.exchange.gradebooks.lms.base import Gradebook
from quizgen.model.student import Student
from quizgen.submissions.lms_names import LmsName
from quizgen.tables.cells import Row


class Match(NamedTuple):
    row: Row
    listed: Student
    """As the row has them."""
    student: Student | None
    by_name: bool = False


def match_rows(
    book: Gradebook, students: Iterable[Student], uploads: Mapping[str, Iterable[LmsName]]
) -> list[Match]:
    """A row whose identities disagree is nobody's, and so are two rows that claim one student.

    `uploads`, by student id, tell who is behind the rows of an anonymous worksheet.
    """
    directory = Directory(students)
    people = people_in(book.table, book.header)
    neighbours = Directory(replace(person, id=str(row.number)) for row, person in people)
    uploaders: dict[tuple[str, ...], set[Student]] = {}
    for student_id, names in uploads.items():
        for each in names if student_id in directory.students else ():
            uploaders.setdefault(each.key, set()).add(directory.students[student_id])
    matches = []
    for row, person in people:
        found = _identified(person, directory)
        if person.participants and not person.name:
            found |= uploaders.get(("moodle", person.moodle_names[0], *person.participants), set())
            person = replace(person, name=row.get(book.header.column("Identifier")))
        if found or person.id:
            matches.append(Match(row, person, found.pop() if len(found) == 1 else None))
        else:
            matches.append(Match(row, person, same_person(person, directory, neighbours), True))
    claims = Counter(student for student, _ in {(each.student, each.listed) for each in matches})
    return [each if claims[each.student] == 1 else each._replace(student=None) for each in matches]


def _identified(person: Student, directory: Directory) -> set[Student]:
    by_login = directory.with_account(person.login)
    # A login that only resembles someone's address does not outweigh an id that is not theirs.
    if by_login and person.id and person.login.casefold() not in _own_names(by_login):
        by_login = by_login if by_login in directory.named(person.name) else None
    found = (
        directory.with_id(person.id),
        directory.with_lms_id(person.lms_id),
        directory.find(person.email) if person.email else None,
        by_login,
        *map(directory.with_participant, person.participants),
    )
    return set(filter(None, found))


def _own_names(student: Student) -> set[str]:
    return {student.id.casefold(), student.login.casefold(), student.email.casefold()}
