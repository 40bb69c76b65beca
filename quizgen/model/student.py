"""A student on the roster. Stored in the records."""

from msgspec import Struct


class Student(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    email: str = ""
    section: str = ""
    login: str = ""
    lms_id: str = ""
    """The LMS's own number for the student, such as Canvas's `ID`."""
    participants: tuple[str, ...] = ()
    """Moodle's participant numbers, which differ from one assignment to the next."""
    moodle_names: tuple[str, ...] = ()
    """What stands before those numbers: their name there, or the word for a participant."""
    sort_name: str = ""
    """Family name first, where the roster tells the two names apart."""

    @property
    def digits(self) -> str:
        """What they fill in on an id grid."""
        return "".join(each for each in self.id if each in "0123456789")

    @property
    def order(self) -> tuple[str, str, str]:
        """Sorts by section, then name."""
        return self.section.casefold(), (self.sort_name or self.name).casefold(), self.id
