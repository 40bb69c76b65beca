"""The keys under an answer's box, for what a phone's keyboard hides."""

from typing import NamedTuple

from quizgen.checker.notation.vocabulary import GREEK
from quizgen.model.shown import ShownPart


class Symbol(NamedTuple):
    face: str
    name: str
    """What a screen reader says."""
    before: str
    after: str = ""
    """These two are typed around the cursor."""


_GREEK = {name: letter for letter, name in GREEK.items()}
_BRACKETS = Symbol("( )", "brackets", "(", ")")
_SIGNS = (
    Symbol("/", "divided by", "/"),
    Symbol("^", "to the power", "^"),
    _BRACKETS,
    Symbol("×", "times", "*"),
    Symbol("+", "plus", "+"),
    Symbol("−", "minus", "-"),
    Symbol("√", "square root", "sqrt(", ")"),
    Symbol("exp", "exp", "exp(", ")"),
    Symbol("log", "log", "log(", ")"),
    Symbol("π", "pi", "pi"),
)
_COMMA, _SQUARE = Symbol(",", "comma", ", "), Symbol("[ ]", "square brackets", "[", "]")
_INFINITY = Symbol("∞", "infinity", "inf")
_FURTHER = {
    "set": (Symbol("{ }", "braces", "{", "}"), _SQUARE, _COMMA, _INFINITY),
    "interval": (_SQUARE, _COMMA, _INFINITY),
    "matrix": (_SQUARE, _COMMA),
    "distribution": (_COMMA,),
    "minimal_sufficient": (_COMMA,),
}
_IN_PROSE = (
    Symbol("$ $", "math", "$", "$"),
    Symbol("a/b", "fraction", "\\frac{", "}{}"),
    Symbol("^", "to the power", "^{", "}"),
    Symbol("_", "subscript", "_{", "}"),
    Symbol("Σ", "sum", "\\sum_{", "}"),
    Symbol("≤", "at most", "\\le "),
    Symbol("θ", "theta", "\\theta "),
    Symbol("\\", "backslash", "\\"),
)


def symbols_for(part: ShownPart) -> list[Symbol]:
    if part.by_hand:
        return list(_IN_PROSE)
    names = []
    for name, domain in part.form.vars.items():
        if domain.startswith("sample:"):
            names += [
                Symbol(f"{name}\u0304", f"{name} bar", f"{name}bar"),
                Symbol(f"{name}ᵢ", f"{name} sub i", f"{name}_i"),
                Symbol("Σ", "sum", "sum(", ")"),
            ]
        else:
            names.append(Symbol(_GREEK.get(name, name), name, name))
    return list(dict.fromkeys([*names, *_FURTHER.get(part.kind, ()), *_SIGNS]))
