"""A quiz file: which exercises to set, and the rules for marking them."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from quizgen.course.online import Online
from quizgen.course.settings import PaperSize
from quizgen.course.toml import read_toml
from quizgen.model.errors import QuizgenError
from quizgen.model.late_rule import LateRule
from quizgen.model.paper import Heading
from quizgen.model.quiz_question import MOST_POINTS, InlineQuestion

Answers = Literal["written", "choices"]
Lines = Annotated[int, Meta(ge=0, le=60)]
Share = Annotated[float, Meta(ge=0, le=1)]


class PoolEntry(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One of the alternatives that a student may get for a `[[problem]]`."""

    id: str
    case: str | None = None
    parts: Annotated[list[str], Meta(min_length=1)] | None = None


class QuizProblem(InlineQuestion, frozen=True, kw_only=True):
    """One `[[problem]]`: an id, a pick from several ids, or a question written in place."""

    id: str | None = None
    case: str | Annotated[list[str], Meta(min_length=1)] | None = None
    parts: Annotated[list[str], Meta(min_length=1)] | None = None
    pick: Annotated[int, Meta(ge=1)] | None = None
    among: list[str | PoolEntry] = field(name="from", default_factory=list)
    space: Lines | None = None
    answers: Answers | None = None

    @property
    def entries(self) -> list[PoolEntry]:
        """Its different alternatives, by id. What an entry leaves out, the problem says."""
        cases = self.case if isinstance(self.case, list) else [self.case]
        found: list[PoolEntry] = []
        for each in self.among or [self.id or ""]:
            own = PoolEntry(each) if isinstance(each, str) else each
            for case in [own.case] if own.case else cases:
                if (entry := PoolEntry(own.id, case, own.parts or self.parts)) not in found:
                    found.append(entry)
        return sorted(found, key=lambda entry: entry.id)


class QuizFile(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    id: Annotated[str, Meta(min_length=1)] | None = None
    title: str | None = None
    date: Any = None
    instructions: str = ""
    paper: PaperSize | None = None
    space: Lines | None = None
    answers: Answers | None = None
    versions: Annotated[int, Meta(ge=1, le=26)] | None = None
    spares: Annotated[int, Meta(ge=0, le=1000)] | None = None
    due: Any = None
    late_penalty: Share = 0
    late_penalty_per_day: Share = 0
    weight: Annotated[float, Meta(ge=0, le=MOST_POINTS)] = 1
    online: Online | None = None
    problem: list[QuizProblem] = []


@dataclass(frozen=True)
class Quiz:
    path: Path
    file: QuizFile
    late_rule: LateRule
    """As written, perhaps with no zone. `QuizState.timing` has it in the course's."""
    opens: datetime | None = None
    release: datetime | None = None
    """These two are from `[online]`, and likewise as written."""

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def id(self) -> str:
        """What the records and the seeds know it by."""
        return self.file.id or self.name

    @property
    def title(self) -> str:
        return self.file.title or self.name

    def has_choices(self, problem: QuizProblem) -> bool:
        return (problem.answers or self.file.answers) == "choices"

    @property
    def heading(self) -> Heading:
        file = self.file
        return Heading(title=self.title, date=str(file.date or ""), instructions=file.instructions)


def read_quiz(path: Path) -> Quiz:
    file = read_toml(path, QuizFile)
    if not file.problem:
        raise QuizgenError(
            "it sets no exercise. Add a line `[[problem]]`, and under it a line such as "
            '`id = "intro/capture-recapture"`.',
            path,
        )
    for number, entry in enumerate(file.problem, 1):
        if trouble := _trouble(entry):
            raise QuizgenError(f"problem {number}: {trouble}", path)
    if file.spares and not file.versions:
        raise QuizgenError("`spares` are copies of shared versions, so set `versions` too.", path)
    online = file.online or Online()
    try:
        due = None if file.due is None else deadline(file.due, "due")
        opens = None if online.opens is None else deadline(online.opens, "opens", time.min)
        release = None if online.release is None else deadline(online.release, "release", time.min)
    except QuizgenError as error:
        raise QuizgenError(str(error), path) from None
    if due and opens and bool(due.tzinfo) == bool(opens.tzinfo) and due <= opens:
        raise QuizgenError("`opens` is not before `due`, so nobody could sit it.", path)
    late_rule = LateRule(due, file.late_penalty, file.late_penalty_per_day)
    return Quiz(path, file, late_rule, opens, release)


def deadline(written: object, place: str, hour: time = time.max) -> datetime:
    """A day alone means that hour of it. With no zone, it is a time on the course's clocks."""
    text = str(written).strip()
    try:
        if re.fullmatch(r"[\d-]+", text):
            return datetime.combine(date.fromisoformat(text), hour)
        return datetime.fromisoformat(text)
    except ValueError:
        raise QuizgenError(
            f"{place}: cannot read '{text}' as a time. Write it as 2027-09-14 17:00:00."
        ) from None


def _trouble(entry: QuizProblem) -> str | None:
    if [bool(entry.id), bool(entry.among), entry.question is not None].count(True) != 1:
        return "give exactly one of `id`, `from` (with `pick`) or `question`."
    if entry.pick and entry.pick > (len(entry.entries) if entry.among else 0):
        return f"`pick = {entry.pick}` needs at least that many different entries in `from`."
    if isinstance(entry.case, list) and not entry.id:
        return 'a list of cases goes with `id`. In `from`, write { id = "...", case = "..." }.'
    if entry.question is None:
        for name in InlineQuestion.__struct_fields__:
            if name not in ("name", "title", "points") and getattr(entry, name):
                return f"`{name}` belongs with `question`, not with an exercise from the bank."
    return None
