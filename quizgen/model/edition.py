"""The state of a quiz when its papers were drawn or amended. Stored in the records."""

from msgspec import Struct

from quizgen.model.paper import Heading
from quizgen.model.student import Student


class Place(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A slot, and enough of its `[[problem]]` to know it again after the file is edited."""

    slot: str = ""
    name: str | None = None
    ids: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    retired: bool = False
    leaves: tuple[str, ...] = ()
    """Which of `points` and `title` it is known to leave to the exercise."""


class Edition(Struct, frozen=True, omit_defaults=True, kw_only=True):
    heading: Heading
    sources: dict[str, str]
    """A fingerprint of the quiz file's questions, and one of each exercise by its id."""
    places: tuple[Place, ...] = ()
    file: str = ""
    """The quiz file, from the course's folder."""
    versions: int = 0
    """The number of shared versions; 0 if each student has their own paper."""
    drawing: int = 0
    """How often the papers were redrawn."""
    marker: str = ""
    reason: str = ""


class Enrolment(Struct, frozen=True, omit_defaults=True):
    """The class that a quiz was last built or graded for."""

    students: tuple[Student, ...]
    files: tuple[str, ...] = ()
    """The roster files, if they were not the course's own."""
