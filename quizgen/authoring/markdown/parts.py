"""Make one draw's `Part` from a part's outline."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from types import CodeType
from typing import Any, TypeVar

from quizgen.authoring.exercise import Slip, at_line
from quizgen.authoring.markdown.code import Names, expression, occurrences
from quizgen.authoring.markdown.items import bare, listed
from quizgen.authoring.markdown.keys import Filler, holes_of
from quizgen.authoring.markdown.outline import OF_EVERY_PART, Outline, kind_of, options_of
from quizgen.authoring.markdown.page import Item
from quizgen.authoring.markdown.settings import (
    Entry,
    in_force,
    pairs,
    value_of,
    word_of,
)
from quizgen.authoring.markdown.texts import suggestion
from quizgen.authoring.problem import Part
from quizgen.checker import (
    Answer,
    Choice,
    FollowThrough,
    KeyProblem,
    MinimalSufficient,
    Mistake,
    Number,
    Statistic,
    Written,
)
from quizgen.checker.kinds.follow_through import WithCells, holds
from quizgen.checker.notated import Notated
from quizgen.checker.notation.keys import notation
from quizgen.model.figure import Figure

T = TypeVar("T")
Earlier = Mapping[str, tuple[str, Callable[[], Answer]]]
_BLANK = re.compile(r"\[\[(\s*\w+\s*:)?(.*?)\]\](?!\])")
_UNKNOWN = re.compile(r"(\w+) is not (?:used here|read)")


def figure_from(code: CodeType | None, names: Names) -> Figure | None:
    if code is None:
        return None
    exec(code, names := dict(names))
    if not isinstance(names["_figure"], Figure | None):
        raise TypeError("a `python figure` block must end with a figure, such as plot(...)")
    return names["_figure"]


class DrawnPart:
    """A part in one draw. Nothing is built until a paper or a later part needs it."""

    def __init__(
        self, name: str, outline: Outline, names: Names, earlier: Earlier, shared: tuple[Item, ...]
    ) -> None:
        self.name, self.outline, self.names, self.earlier = name, outline, names, earlier
        self.shared = shared
        self.looped: Names = {}

    def part(self) -> Part:
        answer = self.answer
        mistakes = list(self._mistakes(answer))
        sizes = {name: self._size(name) for name in ("points", "space") if name in self._settings}
        return Part(
            self.name,
            prompt=self.outline.prompt,
            answer=answer,
            solution=self.outline.solution,
            mistakes=mistakes,
            follow=self._follow(),
            figure=figure_from(self.outline.figure, self.names),
            values=self.names | self.looped,
            **sizes,
        )

    @cached_property
    def answer(self) -> Answer:
        item, filler = self._entry.item, self._filler
        make: Callable[..., Answer] = self._kind
        options = {
            name: value_of(setting, filler)
            for name, setting in self._settings.items()
            if name not in OF_EVERY_PART and name != "vars"
        }
        if self._vars:
            options["vars"] = self._vars
        with at_line(item.line):
            if issubclass(self._kind, Written):
                steps = {text: float(step.name) for step, text, _ in self._members}
                return make(steps or filler.value(item.value), **options)
            if issubclass(self._kind, Choice):
                choices = options.pop("choices", {}) | {
                    o.name: text for o, text, _ in self._members
                }
                key = self._ids(item.value, choices, self.names) if item.value else self._met()
                return make(choices, key=key, **options)
            if item.value.startswith("|"):
                keys = iter(self._blanks(Filler.value))
                table = _BLANK.sub(lambda blank: f"[[{blank[1] or ''}{next(keys)}]]", item.value)
                return make(table, **options)
            return self._keyed(item.value, filler, lambda key: make(key, **options))

    def _blanks(self, fill: Callable[[Filler, str], Any]) -> Iterator[str]:
        """The keys of a table's blanks, in which the names of other blanks stay."""
        blanks = _BLANK.findall(self._entry.item.value)
        named = {label.strip(": ") for label, _ in blanks}
        for label, key in blanks:
            symbols = {*self._filler.symbols, *(named - {label.strip(": ")})}
            yield notation(fill(replace(self._filler, symbols=symbols), key.strip()))

    @cached_property
    def _entry(self) -> Entry:
        for entry in self.outline.kinds:
            if in_force([entry.item], self.names):
                return entry
        line = self.outline.kinds[-1].item.line
        raise Slip("no key's condition holds in this draw. Leave the last one without.", line)

    @cached_property
    def _kind(self) -> type[Answer]:
        return kind_of(self._entry)

    @cached_property
    def _settings(self) -> dict[str, Item]:
        taken = (*options_of(self._kind), *OF_EVERY_PART)
        # A number has no variables, whatever the exercise's formulas have.
        shared = (each for each in self.shared if (each.name, self._kind) != ("vars", Number))
        items = (*self._entry.settings, *self.outline.settings, *shared)
        return in_force((item for item in items if item.name in taken), self.names)

    @cached_property
    def _vars(self) -> dict[str, str]:
        item = self._settings.get("vars")
        return dict(value_of(item, Filler(self.names, {}))) if item else {}

    @cached_property
    def _filler(self) -> Filler:
        settings, plain = self._settings, Filler(self.names, {})
        symbols = set(self._vars)
        if not symbols and issubclass(self._kind, Statistic | MinimalSufficient):
            symbols = {"X", "n"}
        elif any(domain.startswith("sample") for domain in self._vars.values()):
            symbols.add("n")
        if "var" in settings:
            symbols.add(word_of(bare(settings["var"].value), self.names))
        if "let" in settings and not settings["let"].value.startswith("<<"):
            with at_line(settings["let"].line):
                symbols.update(k for k, v in pairs(settings["let"].value).items() if k != v)
        at = value_of(settings["at"], plain) if "at" in settings else {}
        return Filler(self.names, self.earlier, symbols, at)

    def _size(self, name: str) -> Any:
        item = self._settings[name]
        value = value_of(item, self._filler)
        if (
            isinstance(value, bool | str | list | None)
            or value < 0
            or (name == "space" and value % 1)
        ):
            raise Slip(f"write a number, as in - {name}: 2.", item.line)
        return int(value) if value % 1 == 0 else float(value)

    def _keyed(self, key: str, filler: Filler, make: Callable[[Any], T]) -> T:
        """What `make` gives for a key. Only notation has names to fill."""
        if not issubclass(self._kind, Notated):
            is_value = key.startswith("<<") or key in filler.names
            return make(filler.value(key) if is_value else word_of(key, filler.names))
        try:
            return make(filler.value(key))
        except KeyProblem as error:
            unknown = _UNKNOWN.search(str(error))
            if not unknown or not re.search(rf"(?<![^\W\d]){unknown[1]}\b", key):
                raise
            raise KeyProblem(self._unknown(unknown[1], key)) from None

    def _unknown(self, word: str, key: str) -> str:
        values = [name for name, value in self.names.items() if not callable(value)]
        if callable(self.names.get(word)):
            return f"{word} is a Python function. In a key, call it as <<{word}(...)>>."
        if word in values or word in self.earlier:
            return f"in `{key}`, write {word}*(...) for a product."
        known = [*values, *self.earlier, *self._filler.symbols]
        otherwise = "Set it in a python block, declare it in `vars`, or put * between two names."
        return f"'{word}' in `{key}` has no value. {suggestion(word, known, otherwise)}"

    def _repeated(self, item: Item) -> Iterator[tuple[str, Names]]:
        """An item's text and names, each time it occurs."""
        with at_line(item.line):
            found = occurrences(item.clauses, self.names)
        for values in found:
            # The text is filled later, with the part's names, so it carries its own along.
            text = item.value
            for name, value in values.items():
                self.looped[held := f"_looped{len(self.looped)}"] = value
                text = f"<% set {name} = {held} %>{text}"
            yield text, self.names | values if values else self.names

    @cached_property
    def _members(self) -> list[tuple[Item, str, Names]]:
        found: list[tuple[Item, str, Names]] = []
        for item in self._entry.members:
            for text, names in self._repeated(item):
                with at_line(item.line):
                    named = replace(item, name=word_of(item.name, names))
                if issubclass(self._kind, Choice) and any(named.name == o.name for o, *_ in found):
                    raise Slip(f"two options are named '{named.name}'. Rename one.", item.line)
                found.append((named, text, names))
        return found

    def _ids(self, key: str, choices: Mapping[str, str], names: Names) -> Any:
        if python := re.fullmatch("<<((?:(?!>>).)+)>>", key):
            return eval(expression(python[1]), names)
        return names[key] if key in names and key not in choices else word_of(key, names)

    def _conditions(self, fill: Callable[[Filler, str], Any]) -> dict[str, str]:
        """When each option is right, for the options that say so."""
        found, others = {}, []
        for option, _, names in self._members:
            for word, condition in option.clauses:
                if word == "when":
                    with at_line(option.line):
                        found[option.name] = str(
                            fill(replace(self._filler, names=names), condition)
                        )
                elif word == "otherwise":
                    others.append(option.name)
        return found | dict.fromkeys(others, " and ".join(f"(not ({c}))" for c in found.values()))

    def _met(self) -> list[str]:
        if not (conditions := self._conditions(Filler.value)):
            raise ValueError("name the right option after the colon, or give options a when `...`.")
        return [option for option, condition in conditions.items() if holds(condition, {})]

    def _mistakes(self, answer: Answer) -> Iterator[Mistake]:
        for key, entry in self.outline.mistakes:
            for feedback, names in self._repeated(entry.item):
                filler = replace(self._filler, names=names)
                with at_line(entry.item.line):
                    if isinstance(answer, Choice):
                        answer.mistaken(wrong := self._ids(key, answer.choices, names))
                    elif isinstance(answer, WithCells):
                        cells = {name: filler.value(text) for name, text in pairs(key).items()}
                        answer.mistaken(wrong := cells)
                    else:
                        wrong = self._keyed(key, filler, lambda key: answer.mistaken(key) and key)
                    given = in_force(entry.settings, names)
                    credit = value_of(given["credit"], filler) if "credit" in given else 0
                    name = word_of(given["name"].value, names) if "name" in given else ""
                    yield Mistake(wrong, feedback, credit, name)

    def _follow(self) -> FollowThrough | None:
        settings, filler = self._settings, self._filler
        item = settings.get("follow", self._entry.item)
        if "follow" in settings and item.value.lower() in ("no", "none"):
            return None
        with at_line(item.line):
            key: Any = None
            if issubclass(self._kind, Choice):
                key = self._conditions(Filler.rule)
            elif isinstance(self.answer, WithCells) and item.value.startswith("|"):
                key = dict(zip(self.answer.cells, self._blanks(Filler.rule), strict=True))
                key = {blank: text for blank, text in key.items() if re.search(r"own\d", text)}
            elif issubclass(self._kind, Notated) and self.earlier and holes_of(bare(item.value)):
                key = filler.rule(bare(item.value))
            if not filler.bound:
                if "at" in settings or "provided" in settings:
                    raise ValueError("`at` and `provided` need a key that names an earlier part.")
                if "follow" in settings:
                    raise ValueError("this rule names no earlier part. Name one, or remove it.")
                return None
            provided = listed(settings["provided"].value) if "provided" in settings else ()
            where = [notation(filler.rule(bare(condition))) for condition in provided]
            credit = value_of(settings["credit"], filler) if "credit" in settings else 1
            bind = {name: source for source, name in filler.bound.items()}
            return FollowThrough(key, bind, credit, where, filler.at)
