"""The shape of a question that is written in a quiz file."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

MOST_POINTS = 10_000

Value = int | float | str
Positive = Annotated[float, Meta(gt=0)]


class Span(Struct, frozen=True, forbid_unknown_fields=True):
    start: int | float = field(name="from")
    to: int | float
    step: Positive = 1


class InlineMistake(Struct, frozen=True, forbid_unknown_fields=True):
    key: Value | list[Value]
    feedback: str
    credit: Annotated[float, Meta(ge=0, le=1)] = 0


class InlinePart(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    name: str | None = None
    prompt: str = ""
    kind: str | None = None
    key: Value | list[Value] | None = None
    vars: dict[str, str] = {}
    options: dict[str, Any] = {}
    choices: dict[str, str] = {}
    rubric: list[str] = []
    solution: str = ""
    mistakes: list[InlineMistake] = []
    points: Annotated[float, Meta(gt=0, le=MOST_POINTS)] | None = None


class InlineQuestion(InlinePart, frozen=True, kw_only=True):
    """A question with a list of parts, or with the fields of its only part."""

    title: str | None = None
    question: str | None = None
    parameters: dict[str, Value | list[Value] | Span] = {}
    require: list[str] = []
    part: list[InlinePart] = []
