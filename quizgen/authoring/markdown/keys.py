"""A key is notation over the drawn names and the earlier parts. Put in what they stand for."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from quizgen.authoring.markdown.code import Names, expression
from quizgen.checker import Answer
from quizgen.checker.audit import is_function
from quizgen.checker.distribution_functions import with_values
from quizgen.checker.kinds.follow_through import WithCells, key_at
from quizgen.checker.notated import Notated
from quizgen.checker.notation.keys import notation

_HOLE = re.compile(
    r"""<<(?P<python>.+?)>>
    | \d[eE][+-]?\d+                                     # the exponent of a numeral
    | ,\s*[\w.]+\s*=(?!=)                                # a named argument
    | [^\W\d]\w*\((?:\s*\w+\s*=(?!=))?                   # a function
    | (?P<name>[^\W\d]\w*)(?P<places>(?:\[\w+\])*)""",
    re.VERBOSE,
)
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}
_WHOLE = re.compile(r"[\w.]+")
_OPENS, _CLOSES = tuple("([{,=<>+"), tuple(")]},=<>+-")
_LONGEST_FOLDED = 12  # characters; a longer number says less than its formula
_LARGEST_POWER = 64
_DEEPEST = 20


class Hole(NamedTuple):
    """A stretch of a key to fill: a name, `<<python>>`, or arithmetic on names."""

    start: int
    end: int
    name: str = ""
    places: tuple[str, ...] = ()
    python: str = ""
    arithmetic: ast.expr | None = None


@lru_cache(maxsize=8192)
def holes_of(key: str) -> tuple[Hole, ...]:
    """Outer ones first. A key is read once, however many times it is drawn."""
    holes = []
    for found in _HOLE.finditer(key):
        if found["python"]:
            expression(found["python"])
            holes.append(Hole(*found.span(), python=found["python"]))
        elif found["name"]:
            places = tuple(re.findall(r"\w+", found["places"]))
            holes.append(Hole(*found.span(), found["name"], places))
    rest = re.sub("<<.+?>>", "", key)
    if "<<" in rest or ">>" in rest:
        raise ValueError(f"`{key}` has a stray << or >>. Write <<value>> in pairs.")
    return tuple(sorted([*_arithmetic_in(key), *holes], key=lambda hole: (hole.start, -hole.end)))


def _arithmetic_in(key: str) -> Iterator[Hole]:
    source = key.replace("^", "**")
    try:
        tree = ast.parse(source, mode="eval") if key.isascii() and "\n" not in key else None
    except SyntaxError:
        return
    # Where each character of the source stands in the key.
    places = [at for at, letter in enumerate(key + " ") for _ in range(1 + (letter == "^"))]
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.BinOp | ast.UnaryOp) and node.end_col_offset:
            yield Hole(places[node.col_offset], places[node.end_col_offset], arithmetic=node)


@dataclass
class Filler:
    """Fills the keys of one part, and notes which earlier answers they build on."""

    names: Names
    earlier: Mapping[str, tuple[str, Callable[[], Answer]]]
    """Each earlier part's own name and answer, by its name in a key."""
    symbols: Collection[str] = ()
    """The names that stay, since the student writes them too."""
    at: Mapping[str, Any] = field(default_factory=dict)
    bound: dict[str, str] = field(default_factory=dict)
    """The name in the follow-through rule of each earlier value."""

    def value(self, key: str) -> Any:
        """The true key: notation, or the Python value if the key is no more than that."""
        filled = self._filled(key, False, 0)
        return with_values(filled) if isinstance(filled, str) else filled

    def rule(self, key: str) -> Any:
        """The key with a name for each of the student's own earlier answers."""
        return self._filled(key, True, 0)

    def _filled(self, key: str, follow: bool, depth: int) -> Any:
        if depth > _DEEPEST:
            raise ValueError(f"`{key}` is defined by itself. Rename the text that holds it.")
        text, done = "", 0
        for hole in holes_of(key):
            value = None if hole.start < done else self._meaning(hole, follow, depth)
            if value is None:
                continue
            if (hole.start, hole.end) == (0, len(key)):
                return value
            text += key[done : hole.start]
            text += _fitted(value, text, key[hole.end :])
            done = hole.end
        return text + key[done:]

    def _meaning(self, hole: Hole, follow: bool, depth: int) -> Any:
        if hole.arithmetic:
            folded = self._exact(hole.arithmetic)
            if folded is None:
                return None
            fits = max(map(abs, folded.as_integer_ratio())) < 10**12
            return Fraction(folded) if fits and len(str(folded)) <= _LONGEST_FOLDED else None
        if hole.python:
            value = eval(expression(hole.python), self.names)
        elif hole.name in self.symbols:
            return None
        elif hole.name in self.earlier:
            return self._earlier(hole, follow)
        elif hole.name not in self.names or is_function(value := self.names[hole.name]):
            return None
        for place in hole.places:
            value = value[int(place) if place.isdecimal() else self.names.get(place, place)]
        if value is None:
            raise ValueError(f"{hole.name or hole.python} has no value in this draw.")
        if isinstance(value, list | tuple) and follow:
            value = notation(value, "[]", "[]")
        elif isinstance(value, list | tuple):
            return self._members(value, depth + 1)
        is_notation = isinstance(value, str) and value != hole.name
        return self._filled(value, follow, depth + 1) if is_notation else value

    def _members(self, value: Any, depth: int) -> Any:
        if isinstance(value, list | tuple):
            return [self._members(member, depth) for member in value]
        filled = self._filled(value, False, depth) if isinstance(value, str) else value
        return with_values(filled) if isinstance(filled, str) else filled

    def _exact(self, node: ast.expr) -> int | Fraction | None:
        if isinstance(node, ast.Constant):
            return node.value if type(node.value) is int else None
        if isinstance(node, ast.Name):
            free = node.id not in self.symbols and node.id not in self.earlier
            value = self.names.get(node.id) if free else None
            return value if type(value) in (int, Fraction) else None
        if not isinstance(node, ast.BinOp | ast.UnaryOp) or type(node.op) not in _ARITHMETIC:
            return None
        sides = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
        values = [value for side in sides if (value := self._exact(side)) is not None]
        if len(values) < len(sides):
            return None
        if isinstance(node.op, ast.Pow) and (
            values[1] % 1 or abs(values[1].numerator) > _LARGEST_POWER
        ):
            return None
        if isinstance(node.op, ast.Div | ast.Pow):  # these would make floats of integers
            values[0] = Fraction(values[0])
        try:
            result: int | Fraction = _ARITHMETIC[type(node.op)](*values)
            return result
        except ZeroDivisionError:
            return None

    def _earlier(self, hole: Hole, follow: bool) -> str:
        part, make = self.earlier[hole.name]
        answer = make()
        blanks = answer.cells if isinstance(answer, WithCells) else {}
        places = [p if p in blanks else str(self.names.get(p, p)) for p in hole.places]
        if follow:
            source = part + "".join(f"[{place}]" for place in places)
            return self.bound.setdefault(source, f"own{len(self.bound) + 1}")
        if blanks:
            if len(places) != 1 or places[0] not in blanks:
                raise ValueError(f"name one blank of {part}, as in {hole.name}[{min(blanks)}].")
            return key_at(blanks[places[0]].formula, self.at)
        if not isinstance(answer, Notated):
            raise ValueError(
                f"{hole.name} is an earlier part that has no value to build on. For a Python "
                f"value of that name, write <<{hole.name}>>."
            )
        entries = answer.entries()
        allowed = [[str(place)] for place in range(len(entries))] + [[]] * (len(entries) == 1)
        if places not in allowed:
            raise ValueError(
                f"the part {part} has {len(entries)} values. Name one, counting along the rows "
                f"from {hole.name}[0]. For a Python value of that name, write <<{hole.name}>>."
            )
        self._require_one_meaning(hole.name, answer)
        return key_at(entries[int(places[0]) if places else 0], self.at)

    def _require_one_meaning(self, name: str, answer: Notated) -> None:
        value = self.names.get(name)
        if value is None or is_function(value):
            return
        value = Filler(self.names, {}, answer.space.scope.declared).value(name)
        try:
            same = notation(value) == answer.key or answer.confirms(value)
        except (ValueError, TypeError):
            same = False
        if not same:
            raise ValueError(
                f"{name} is both an earlier part and a Python value, and they differ. Rename one, "
                f"or write <<{name}>> for the Python value."
            )


def _fitted(value: Any, before: str, after: str) -> str:
    """A value as notation, in brackets wherever its neighbours could bind more tightly."""
    if isinstance(value, set | frozenset):
        return notation(value, "{}")
    text = str(value) if isinstance(value, bool) else notation(value, "[]", "[]")
    if not isinstance(value, str) and text.startswith("["):
        return text
    left, right = before.rstrip(), after.lstrip()
    if _WHOLE.fullmatch(text):
        bare = not re.search(r"[\w.]\s*$", before) and not re.match(r"[\w.]", right)
    else:
        ends = ("(", "[", "{", ","), (")", "]", "}", ",")
        opens, closes = ends if isinstance(value, str) else (_OPENS, _CLOSES)
        bare = (not left or left.endswith(opens)) and (not right or right.startswith(closes))
        bare = bare and not (left.endswith("+") and text.startswith("-"))
    return text if bare else f"({text})"
