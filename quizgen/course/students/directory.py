"""Finding a student by whatever a file or a person calls them."""

import difflib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student
from quizgen.tables.cells import plain


class Directory:
    """An index of students. It never guesses between two of them."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.id: student for student in students}

    @cached_property
    def _index(self) -> dict[tuple[str, str], dict[str, Student]]:
        index: dict[tuple[str, str], dict[str, Student]] = defaultdict(dict)
        for student in self.students.values():
            for kind, key in _keys(student):
                if key:
                    index[kind, key][student.id] = student
        return index

    def find(self, text: str) -> Student | None:
        """The one student with this id, login, email, LMS number or name."""
        return only(self.candidates(text))

    def require(self, text: str) -> Student:
        found = self.candidates(text)
        if len(found) == 1:
            return found[0]
        if found:
            raise QuizgenError(f"{text!r} could be {_listed(found)}. Give the id in full.")
        spellings = {
            spelling.casefold(): student
            for student in self.students.values()
            for spelling in (*student.name.split(), student.name, student.login, student.id)
        }
        near = [spellings[s] for s in difflib.get_close_matches(text.casefold(), spellings)]
        mend = f"Did you mean {_listed(near)}?" if near else "Check the id, or add them to it."
        raise QuizgenError(f"No student {text!r} is on the roster. {mend}")

    def candidates(self, text: str) -> list[Student]:
        """Everyone whom the text could mean. An id as the roster has it beats all else."""
        if student := self.students.get(text) or self.students.get(tidy_id(text)):
            return [student]
        key = _folded(text)
        return (
            self._look(("id", key))
            or self._look(("account", key), ("number", _number(key)), ("lms", key))
            or self._look(("mailbox", key))
            or self._look(("bare login", key.partition("@")[0]))
            or self.named(text)
        )

    def with_id(self, text: str) -> Student | None:
        """By id alone, in any case and with any leading zeros."""
        key = _folded(text)
        return only(self._look(("id", key)) or self._look(("number", _number(key))))

    def with_account(self, text: str) -> Student | None:
        """By id, login or email. A short number is too common to be an id that lost its zeros."""
        key = _folded(text)
        number = _number(key) if len(key) > 4 else ""
        return only(
            self._look(("id", key))
            or self._look(("account", key), ("number", number))
            or self._look(("mailbox", key))
        )

    def with_lms_id(self, number: str) -> Student | None:
        return only(self._look(("lms", number)))

    def with_participant(self, number: str) -> Student | None:
        return only(self._look(("participant", number)))

    def named(self, name: str) -> list[Student]:
        """Everyone with this name, in either order, with or without accents and spaces."""
        return self._look(("name", plain(name))) or self._look(("words", _words(name)))

    def _look(self, *keys: tuple[str, str]) -> list[Student]:
        found: dict[str, Student] = {}
        for key in keys:
            found |= self._index.get(key, {})
        return list(found.values())


def only(students: list[Student]) -> Student | None:
    return students[0] if len(students) == 1 else None


def respelled(students: Sequence[Student], known: Iterable[str]) -> Sequence[Student]:
    """The students under their known ids, where only letter case or leading zeros have changed."""
    known, present = set(known), {student.id for student in students}
    gone: dict[str, list[str]] = defaultdict(list)
    for old in known - present:
        gone[_bare(old)].append(old)
    new = {each: _bare(each) for each in present - known}
    uses = Counter(new.values())
    former = {each: gone[key][0] for each, key in new.items() if uses[key] == len(gone[key]) == 1}
    return [replace(each, id=former[each.id]) if each.id in former else each for each in students]


def tidy_id(text: str) -> str:
    """An id without what an LMS or a spreadsheet puts around it: `#007`, `'007`, `="007"`."""
    text = text.strip().strip("\u200b\ufeff")
    if wrapped := re.fullmatch(r'="(.*)"|[#\'](.*)|([0-9]+)\.0+', text):
        return (wrapped[1] or wrapped[2] or wrapped[3] or "").strip()
    return text


def _keys(student: Student) -> list[tuple[str, str]]:
    words = student.name.split()
    # Any of the words may be the first of the family name, which an LMS puts in front.
    spellings = [student.sort_name, *("".join(words[i:] + words[:i]) for i in range(len(words)))]
    return [
        ("id", _folded(student.id)),
        ("number", _number(student.id)),
        ("account", _folded(student.login)),
        ("account", _folded(student.email)),
        ("mailbox", _folded(student.email).partition("@")[0]),
        # With no address on the roster, login@anywhere is the best that can be matched.
        ("bare login", "" if student.email else _folded(student.login or student.id)),
        ("lms", student.lms_id),
        *(("participant", number) for number in student.participants),
        *(("name", plain(spelling)) for spelling in spellings),
        ("words", _words(student.name)),
    ]


def _folded(text: str) -> str:
    return tidy_id(unicodedata.normalize("NFKC", text)).casefold()


def _number(text: str) -> str:
    return (text.lstrip("0") or "0") if text.isdecimal() else ""


def _bare(student_id: str) -> str:
    return _number(student_id) or _folded(student_id)


def _words(name: str) -> str:
    return " ".join(sorted(filter(None, map(plain, re.split(r"[\s,_-]+", name)))))


def _listed(students: list[Student]) -> str:
    return " or ".join(dict.fromkeys(f"{s.id} ({s.name})" for s in students[:5]))
