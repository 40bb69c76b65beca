"""The base class of every kind of answer."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, ClassVar, Self

from quizgen.checker import limits
from quizgen.checker.errors import ReadError
from quizgen.checker.form import Form, form_of
from quizgen.checker.notation.keys import notation
from quizgen.checker.result import Mistake, Result

_BLANK = Result("invalid", "blank", "No answer was given.")
_TOO_LONG = Result("invalid", "too_long", f"An answer may have up to {limits.LENGTH} characters.")
_FAULT = Result("undecided", "checker_error", "The checker failed here; a person will mark this.")
# Verdicts that a named mistake explains but does not rename.
_KEPT_REASONS = ("not_sufficient", "not_minimal")


def _copied(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _copied(value) for name, value in data.items()}
    return [_copied(item) for item in data] if isinstance(data, list) else data


def passing(result: Result) -> bool:
    """Whether an answer is marked right, or may be once a person has seen it."""
    return result.verdict == "correct" or result.is_near_miss


class Answer(ABC):
    """A key with its declarations. It is immutable, and validated on construction.

    A kind sets `kind` and `instructions` and implements `judge`. `vars` and `options` are JSON
    data, and the constructor takes them back as `cls(key, vars=vars, **options)`.
    """

    kind: ClassVar[str]
    longest: ClassVar[float] = limits.LENGTH
    key: str
    _vars: dict[str, str]
    _options: dict[str, Any]

    def __init__(self, key: Any, vars: Mapping[str, str] | None = None, **options: Any) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        self.__dict__.update(key=notation(key), _vars=dict(vars or {}), _options=given)

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dict__:
            raise AttributeError(f"An answer is immutable; {name} cannot be changed.")
        self.__dict__[name] = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Answer) and self.to_data() == other.to_data()

    def __hash__(self) -> int:
        return hash((self.kind, self.key))

    def __repr__(self) -> str:
        details = {"vars": self._vars, **self._options}
        shown = "".join(f", {name}={value!r}" for name, value in details.items() if value != {})
        return f"{type(self).__name__}({self.key!r}{shown})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_data, (self.to_data(),)

    @abstractmethod
    def judge(self, text: str) -> Result:
        """The verdict on a text that is neither blank nor too long. It may raise ReadError."""

    @property
    @abstractmethod
    def instructions(self) -> str:
        """One line of Markdown on how to answer, which gives nothing of the key away."""

    @property
    def typed_key(self) -> str:
        """A right answer, as a student would type it."""
        return self.key

    @property
    def shown_key(self) -> str:
        """The key as Markdown."""
        return f"`{self.key}`"

    @property
    def form(self) -> Form:
        """What is due, without the key. `preview` reads a text by it."""
        return form_of(self.to_data())

    def read_as(self, text: str) -> list[tuple[str, str]]:
        """Each reading of a text, as notation and as LaTeX. It may raise ReadError."""
        if len(text) > self.longest:
            raise ReadError(_TOO_LONG.reason, _TOO_LONG.message)
        return self.shown_readings(text)

    def shown_readings(self, text: str) -> list[tuple[str, str]]:
        return []

    def to_data(self) -> dict[str, Any]:
        options = {name: _copied(value) for name, value in self._options.items()}
        return {"kind": self.kind, "key": self.key, "vars": dict(self._vars), "options": options}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        declared = {"vars": data["vars"]} if data.get("vars") else {}
        return cls(data["key"], **declared, **(data.get("options") or {}))

    def with_key(self, key: Any) -> Self:
        """The same declarations with another key. Further accepted keys do not carry over."""
        options = {name: value for name, value in self._options.items() if name != "also"}
        return self.from_data({"key": key, "vars": self._vars, "options": options})

    def typed(self, key: Any) -> str:
        """Another key of this kind, as a student would type it."""
        return self.mistaken(key).typed_key

    def mistaken(self, key: Any) -> Self:
        """The answer that recognises a mistake, which need not be a possible key."""
        return self.with_key(key)

    def check(self, text: str, mistakes: Iterable[Mistake] = ()) -> Result:
        """Judge what a student typed. This never raises."""
        if not text or text.isspace():
            return _BLANK
        if len(text) > self.longest:
            return _TOO_LONG
        try:
            result = self.judge(text)
            return (
                self._explain(result, text, mistakes) if result.verdict == "incorrect" else result
            )
        except ReadError as error:
            return Result("invalid", error.reason, str(error))
        except Exception:
            logging.getLogger(__name__).exception("%r failed on %r", self, text[:200])
            return _FAULT

    def _explain(self, result: Result, text: str, mistakes: Iterable[Mistake]) -> Result:
        if result.is_near_miss:  # a person decides whether it is the key or the mistake
            return result
        for mistake in mistakes:
            if self.mistaken(mistake.key).is_right(text):
                kept = result.reason in _KEPT_REASONS
                return replace(
                    result,
                    reason=result.reason if kept else "mistake",
                    message=result.message if kept else mistake.feedback,
                    credit=max(result.credit, mistake.credit),
                    mistake=mistake,
                )
        return result

    def is_right(self, text: str) -> bool:
        return self.check(text).verdict == "correct"

    def collides(self, mistake: Mistake) -> bool:
        """Whether a student who makes this mistake would be marked right, or as only rounding."""
        return passing(self.check(self.typed(mistake.key)))

    def clash(self, mistakes: Sequence[Mistake]) -> tuple[int, int | None] | None:
        """The place of a mistake that passes for the key, or the places of two that are alike."""
        for place, mistake in enumerate(mistakes):
            if self.collides(mistake):
                return place, None
        for first, second in combinations(range(len(mistakes)), 2):
            if self.mistaken(mistakes[first].key).collides(mistakes[second]):
                return first, second
        return None

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        """Whether a value found by another road agrees with the key, strictly."""
        return self.is_right(self.typed(value))
