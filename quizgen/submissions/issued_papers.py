"""Who may hand in what."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from functools import cached_property

import msgspec

from quizgen.course.students.directory import Directory
from quizgen.memo import Memo
from quizgen.model.paper import IssuedPart, Paper
from quizgen.model.paper_codes import tidy_code
from quizgen.model.student import Student
from quizgen.model.submission import Submission
from quizgen.submissions.printed_pages import Prints


@dataclass(frozen=True)
class IssuedPapers:
    quiz: str
    students: Sequence[Student]
    papers: Mapping[str, Paper]
    """By code: all that were ever issued for this quiz."""
    other_quizzes: Mapping[str, str] = field(default_factory=dict)
    """The quiz of each of the course's other codes."""
    due: datetime | None = None
    """Settles whether a form's 3/4/2026 is in March or April."""
    zone: tzinfo | None = None
    """The course's, which settles what a name such as AST stands for."""
    class_size: int = 0
    """How many of the students are still enrolled."""
    prints: Prints | None = None
    """Without it, scans are not read."""
    groups: Mapping[str, Sequence[Student]] = field(default_factory=dict)
    """The members of each group of a Moodle assignment, by its `plain` name."""
    notebooks: Memo[Submission] | None = None
    """What was read from notebooks before."""
    edition: str = ""
    """Changes whenever one of the papers does."""
    recalled: Collection[str] = ()
    """The codes of the papers that were taken back, which only work that names them answers."""

    @cached_property
    def stamp(self) -> bytes:
        """Covers all here that the reading of a notebook rests on."""
        papers = self.quiz, self.edition, sorted(self.recalled), self.other_quizzes
        people = self.students, self.class_size, self.groups
        return hashlib.sha256(
            msgspec.json.encode((papers, people, self.due, str(self.zone)))
        ).digest()

    @cached_property
    def directory(self) -> Directory:
        return Directory(self.students)

    @cached_property
    def by_digits(self) -> dict[str, Student]:
        """The students whom an id grid can name, by their digits without leading zeros."""
        numbers = Counter(student.digits.lstrip("0") for student in self.students)
        keyed = ((student.digits.lstrip("0"), student) for student in self.students)
        return {number: student for number, student in keyed if number and numbers[number] == 1}

    @cached_property
    def has_lms_ids(self) -> bool:
        return any(student.lms_id for student in self.students)

    def knows(self, code: str) -> bool:
        return code in self.papers or code in self.other_quizzes

    def code(self, typed: str) -> str:
        """The printed form of a typed code. A version's letter will do, if it was drawn once."""
        code = tidy_code(typed.upper().removeprefix("VERSION"))
        versions = self.versions.get(code, [])
        return versions[0] if len(versions) == 1 else code

    def kinds(self, code: str | None = None) -> Mapping[str, str]:
        """The kind of answer by label: on this paper or, with none, on any."""
        if code is None or code not in self.papers:
            return self._any_kinds
        return {part.label: part.kind for _, part in self.papers[code].parts()}

    @cached_property
    def pool(self) -> dict[str, dict[str, IssuedPart]]:
        """The typed parts of the class notebook's papers, by label and then by code."""
        parts: dict[str, dict[str, IssuedPart]] = {}
        for code, paper in self.papers.items():
            for _, part in paper.parts() if paper.series == "pool" else ():
                if part.key and not part.options:
                    parts.setdefault(part.label, {})[code] = part
        return parts

    @cached_property
    def keys(self) -> set[tuple[str, str]]:
        """Every label with each key that it has on some paper."""
        return {(part.label, part.key) for each in self.papers.values() for _, part in each.parts()}

    @cached_property
    def answer_words(self) -> set[str]:
        """The longer words of keys and options, with which a student may answer in prose."""
        parts = [part for paper in self.papers.values() for _, part in paper.parts()]
        texts = {text for part in parts for text in (part.key, *(o.text for o in part.options))}
        common = {"this", "that", "with", "have", "here", "very", "your", "from", "time", "much"}
        return set(re.findall(r"[^\W\d_]{4,}", " ".join(texts).casefold())) - common

    @cached_property
    def _any_kinds(self) -> dict[str, str]:
        return {part.label: part.kind for paper in self._standing() for _, part in paper.parts()}

    @cached_property
    def versions(self) -> dict[str, list[str]]:
        """The codes that each letter has had."""
        versions: dict[str, list[str]] = {}
        for paper in self._standing():
            if paper.series == "version":
                versions.setdefault(paper.holder.upper(), []).append(paper.code)
        return versions

    def _standing(self) -> Iterator[Paper]:
        return (self.papers[code] for code in self.papers if code not in self.recalled)
