"""Make of a page the same `Problem` that a class defines."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from types import CodeType
from typing import ClassVar, Self

from quizgen.authoring.data import Data
from quizgen.authoring.exercise import Slip, at_line
from quizgen.authoring.markdown import code
from quizgen.authoring.markdown.code import Names
from quizgen.authoring.markdown.heading import ABOUT, about_of
from quizgen.authoring.markdown.items import bare, flat, listed
from quizgen.authoring.markdown.outline import Outline, figure_of, outline_of
from quizgen.authoring.markdown.page import Item, Section, sections_of
from quizgen.authoring.markdown.parts import DrawnPart, figure_from
from quizgen.authoring.markdown.provided import provided
from quizgen.authoring.markdown.settings import in_force, require_known, word_of
from quizgen.authoring.markdown.texts import checked, suggestion
from quizgen.authoring.parameters import to_json
from quizgen.authoring.problem import Part, Problem
from quizgen.authoring.rng import Rng
from quizgen.checker import Answer
from quizgen.model.figure import Figure

_SHARED = ("vars", "let")
_RESERVED = ("question", "figure", "given", "parts", "draw", "audit", "case", "rng")


@dataclass(frozen=True)
class Script:
    """A page, ready to be drawn."""

    start: Names
    """What is provided, and what the blocks above the draw have set."""
    parameters: dict[str, int]
    """The line that sets each."""
    draw: CodeType
    derive: CodeType
    audit: CodeType
    figure: CodeType | None
    question: str
    settings: tuple[Item, ...]
    outlines: tuple[Outline, ...]


class PageProblem(Problem):
    """One draw of a page. The names that its blocks set are its attributes."""

    _script: ClassVar[Script]
    _cases: ClassVar[tuple[str, ...]]

    @classmethod
    def draw(cls, rng: Rng, case: str = "") -> Self:
        case = case or next(iter(cls._cases), "")
        names = cls._script.start | {"rng": rng, "case": case}
        exec(cls._script.draw, names)
        drawn = {name: names.get(name) for name in cls._script.parameters}
        for name, value in drawn.items():
            try:
                if not isinstance(value, int | Data):
                    to_json(value)
            except TypeError as error:
                mend = f"If it is only a step on the way, call it _{name}."
                line = cls._script.parameters[name]
                raise Slip(f"`{name}` cannot be recorded: {error}. {mend}", line) from None
        return cls._restored(drawn, case)

    @classmethod
    def _restored(cls, parameters: Mapping[str, object], case: str) -> Self:
        problem = cls(**parameters)
        vars(problem)["case"] = case
        return problem

    @cached_property
    def _names(self) -> Names:
        names = self._script.start | {"case": next(iter(self._cases), "")} | vars(self)
        exec(self._script.derive, names)
        vars(self).update(names)
        return names

    @cached_property
    def _drawn(self) -> tuple[list[DrawnPart], Names]:
        """The parts that this draw has, and the names after the last of them."""
        names, parts = self._names, list[DrawnPart]()
        earlier: dict[str, tuple[str, Callable[[], Answer]]] = {}
        shared = tuple(item for item in self._script.settings if item.name in _SHARED)
        for outline in self._script.outlines:
            heading = outline.heading
            with at_line(heading.line):
                found = code.occurrences(heading.clauses, names)
            for looped in found:
                with at_line(heading.line):
                    name = word_of(heading.name, names | looped if looped else names)
                if any(part.name == name for part in parts):
                    continue  # an earlier section of this name had its condition met
                if looped or outline.code:
                    names = names | looped
                if outline.code:
                    exec(outline.code, names)
                parts.append(DrawnPart(name, outline, names, dict(earlier), shared))
                earlier[name.replace("-", "_")] = name, partial(getattr, parts[-1], "answer")
        return parts, names

    @property
    def question(self) -> str:
        return self._script.question

    @property
    def given(self) -> tuple[str, ...] | None:
        item = in_force(self._script.settings, self._names).get("given")
        return tuple(map(bare, listed(item.value))) if item else None

    @property
    def figure(self) -> Figure | None:
        return figure_from(self._script.figure, self._names)

    def parts(self) -> Iterator[Part]:
        return (part.part() for part in self._drawn[0])

    def _offered(self) -> list[tuple[str, Callable[[], Part]]]:
        return [(part.name, part.part) for part in self._drawn[0]]

    def audit(self, rng: Rng) -> Mapping[str, object]:
        parts, before = self._drawn
        names = code.Watched(before | {"rng": rng, "keys": {}})
        exec(self._script.audit, names)
        spelled = {part.name: part.name.replace("-", "_") for part in parts}
        found = {
            part: names.written[name] for part, name in spelled.items() if name in names.written
        }
        return found | dict(names["keys"])


def problem_of(source: str, path: str, package: str) -> type[Problem]:
    head, *sections = sections_of(source)
    settings = tuple(flat(head.bullets))
    require_known(settings, (*ABOUT, "given", *_SHARED), "the exercise, above its first part")
    script = _script(head, sections, settings, path, package)
    about = about_of(settings)
    namespace = {"_script": script, "_cases": about.pop("cases", ()), "_about": about}
    problem = dataclasses.make_dataclass(
        "Page", list(script.parameters), bases=(PageProblem,), namespace=namespace, frozen=True
    )
    problem.__doc__ = head.name
    return problem


def _script(
    head: Section, sections: list[Section], settings: tuple[Item, ...], path: str, package: str
) -> Script:
    if not sections:
        raise Slip("the exercise has no part. Start one with '## name'.", head.line)
    blocks = [block for section in (head, *sections) for block in section.blocks]
    draws = [block for block in blocks if block.role == "draw"]
    for block in draws:
        if block is not draws[0] or block not in head.blocks:
            raise Slip("draw everything in one block, above the first part.", block.line)
    first = draws[0].line if draws else 0
    plain = [block for block in head.blocks if not block.role]
    before, drawing, after, audit = (
        [statement for block in chosen for statement in code.statements(block, path)]
        for chosen in (
            [block for block in plain if block.line < first],
            draws,
            [block for block in plain if block.line > first],
            [block for block in blocks if block.role == "audit"],
        )
    )
    drawn = {name for name in code.assigned(drawing, definitions=False) if name[0] != "_"}
    for statement in after:
        for name in drawn.intersection(code.assigned([statement])):
            message = f"'{name}' is drawn and recorded, so it cannot change. Use another name."
            raise Slip(message, statement.lineno)
    for statement in (*before, *drawing, *after):
        for name in set(code.assigned([statement])).intersection(_RESERVED):
            raise Slip(f"quizgen uses the name '{name}' itself. Choose another.", statement.lineno)
    parameters: dict[str, int] = {}
    for statement in drawing:
        for name in code.assigned([statement], definitions=False):
            if not name.startswith("_"):
                parameters.setdefault(name, statement.lineno)
    start = provided() | {"__package__": package, "__name__": f"{package}.page"}
    exec(code.compiled(before, path), start)
    # A recorded draw is not run again, so its imports and functions are repeated.
    after[:0] = (each for each in drawing if isinstance(each, code.DEFINITIONS))
    known = {*start, *parameters, *code.assigned(after), "case"}
    _require_given(settings, known)
    question = checked(head.text, known)
    for place, section in enumerate(sections):
        if any(each.name == section.name and not each.clauses for each in sections[:place]):
            raise Slip(f"two parts are named '{section.name}'. Rename one.", section.line)
    return Script(
        start,
        parameters,
        draw=code.compiled(drawing, path),
        derive=code.compiled(after, path),
        audit=code.compiled(audit, path),
        figure=figure_of(head, path),
        question=question,
        settings=settings,
        outlines=tuple(outline_of(section, known, path) for section in sections),
    )


def _require_given(settings: tuple[Item, ...], known: set[str]) -> None:
    for item in settings:
        for name in map(bare, listed(item.value)) if item.name == "given" else ():
            if name not in known:
                mend = suggestion(name, known, "Set it in a python block above the first part.")
                raise Slip(f"'{name}' has no value. {mend}", item.line)
