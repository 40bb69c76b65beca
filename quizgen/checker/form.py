"""What form of answer is due, as plain data that holds nothing of the key."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct


class Form(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that is needed to read an answer, and nothing that helps to judge it."""

    kind: str
    due: str
    """Such as `a number`."""
    vars: dict[str, str] = {}
    options: dict[str, Any] = {}


class _Kind(NamedTuple):
    due: str
    stand_ins: tuple[str, ...] = ()
    """Keys that take the real one's place, so that a text is read as it is for grading."""
    options: tuple[str, ...] = ()
    """The options that bear on reading. Any other stays hidden."""


FORMS = {
    "number": _Kind("a number", ("1",), ("integer", "unit")),
    "expression": _Kind("a formula", ("1",)),
    "statistic": _Kind("a statistic", ("1",)),
    "minimal_sufficient": _Kind("a statistic, or several with commas between", ("1",)),
    "proportional": _Kind("a formula, up to a constant factor", ("1",), ("wrt",)),
    "distribution": _Kind("a distribution", ("N(0, 1)", "Beta(1, 1)"), ("gamma",)),
    "set": _Kind("a set", ("{1/2}", "{(1, 2)}"), ("var", "integer", "unit")),
    "interval": _Kind("an interval", ("(0, 1)",), ("unit",)),
    "matrix": _Kind("a vector or matrix", ("[1, 1]",)),
    "table": _Kind("a value for each blank, after its name", ("1",), ("rows",)),
    "choice": _Kind("one letter", ("A",), ("choices",)),
    "multi_choice": _Kind("every letter that applies", ("A",), ("choices",)),
    "written": _Kind("your reasoning"),
}


def form_of(data: Mapping[str, Any]) -> Form:
    """The form of the answer that `Answer.to_data` gave."""
    kind = FORMS.get(data["kind"], _Kind("an answer"))
    given = data.get("options") or {}
    options = {name: given[name] for name in kind.options if name in given}
    if "choices" in options:  # an author's ids can be hints
        options["choices"] = [text for _, text in options["choices"]]
    names = [*given.get("let", ()), *(["n"] if "n" in given else [])]
    declared = dict.fromkeys(names, "real") | dict(data.get("vars") or {})
    return Form(kind=data["kind"], due=kind.due, vars=declared, options=options)
