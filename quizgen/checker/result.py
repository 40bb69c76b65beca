"""What the checker says about one answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from quizgen.checker.errors import KeyProblem
from quizgen.checker.notation.keys import Plain, notation, plain

Verdict = Literal["correct", "incorrect", "invalid", "undecided"]


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that the author foresaw, with what to tell a student who gives it."""

    key: Any
    feedback: str
    credit: float = 0.0
    name: str = ""

    def __post_init__(self) -> None:
        if not 0 <= self.credit <= 1:
            raise KeyProblem(f"A mistake's credit lies between 0 and 1, not {self.credit}.")
        key = self.key
        if isinstance(key, Mapping):  # some blanks of a table
            key = "; ".join(f"{name} = {notation(value)}" for name, value in key.items())
        object.__setattr__(self, "key", plain(key))
        object.__setattr__(self, "credit", float(self.credit))

    def to_data(self) -> dict[str, Any]:
        key = _as_lists(self.key)
        return {"key": key, "feedback": self.feedback, "credit": self.credit, "name": self.name}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["key"], data["feedback"], data.get("credit", 0.0), data.get("name", ""))


def _as_lists(key: Plain) -> Any:
    return key if isinstance(key, str) else [_as_lists(item) for item in key]


@dataclass(frozen=True)
class Result:
    """`message` may give the key away. The verdict and a named mistake's feedback do not."""

    verdict: Verdict
    reason: str
    message: str = ""
    read_as: str = ""
    read_latex: str = ""
    credit: float = 0.0
    mistake: Mistake | None = None

    @property
    def is_near_miss(self) -> bool:
        """Whether this is incorrect by so little that a person should decide what it earns."""
        return self.reason in ("rounded", "isolated_point")


CORRECT = Result("correct", "equal", "Correct.", credit=1.0)
UNSURE = Result("undecided", "unsure", "The checker could not settle this; a person will mark it.")
TOO_LARGE = Result("invalid", "too_large", "This is too large or small to work out; simplify it.")


def incorrect(reason: str, message: str) -> Result:
    return Result("incorrect", reason, message)
