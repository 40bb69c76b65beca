"""The links that sign students and staff in to the site."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from quizgen.course.folder import Course
from quizgen.course.links import link_of, open_store, site_settings, staff_of
from quizgen.course.output_paths import output_file
from quizgen.course.storage.site_store import Person
from quizgen.course.students.directory import Directory
from quizgen.grading.online.offers import Offer, class_of, online_states
from quizgen.model.errors import QuizgenError
from quizgen.tables.spreadsheet import spreadsheet_bytes


class Link(NamedTuple):
    id: str
    """A student's id, or else the role."""
    name: str
    address: str


def links(
    course: Course,
    *,
    names: Sequence[str] = (),
    staff: bool = False,
    renew: bool = False,
    out: str | Path | None = None,
) -> list[Link]:
    """The students' links, or the staff's; with `names`, only theirs.

    A link stays the same until `renew`, which signs out whoever holds the old one.
    """
    settings, file = site_settings(course), out and output_file(course, out, "links")
    names = [names] if isinstance(names, str) else names
    with closing(open_store(course)) as store:
        if staff:
            people = {person: person.id for person in _staff_named(staff_of(settings), names)}
        else:
            offers = map(Offer, online_states(course, store)[0].values())
            students = list(class_of(course, offers).values())
            chosen = list(map(Directory(students).require, names)) or students
            people = {Person("student", each.id): each.name for each in chosen}
        with store.transaction():
            for person in people if renew else ():
                store.revoke(person)
            found = [
                Link(person.role if staff else person.id, name, link_of(settings, store, person))
                for person, name in people.items()
            ]
    if file:
        heading = "role" if staff else "student_id", "name", "link"
        file.write(spreadsheet_bytes([heading, *found], file.path))
        file.path.chmod(0o600)
    return found


def _staff_named(staff: Sequence[Person], names: Sequence[str]) -> list[Person]:
    known = {person.id.casefold(): person for person in staff}
    if unknown := [name for name in names if name.casefold() not in known]:
        listed = ", ".join(person.id for person in staff)
        raise QuizgenError(f"'{unknown[0]}' is not among the staff: {listed}. See `tas` in [site].")
    return [known[name.casefold()] for name in names] or list(staff)
