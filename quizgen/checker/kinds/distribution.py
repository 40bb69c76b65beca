"""A named distribution: the same law as the key, in whatever family it is written."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, product
from typing import Any

from quizgen.checker import audit, instructions, limits
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.precise import Precise, constant
from quizgen.checker.evaluation.tolerance import is_whole, value_of
from quizgen.checker.kinds import laws
from quizgen.checker.kinds.forms import grade_member, never_holds, require_value, worst
from quizgen.checker.kinds.laws import FAMILIES, Parameter
from quizgen.checker.notated import Notated
from quizgen.checker.notation.commas import split, top_level
from quizgen.checker.notation.formulas import scalar
from quizgen.checker.notation.reading import Reading, only_reading, readings, tokenize
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.tree import ZERO, Node, apply, names_in
from quizgen.checker.notation.vocabulary import CLOSERS, OPENERS
from quizgen.checker.result import Result, incorrect

_FILLER = frozenset({"distribution", "distributed", "dist", "with", "degrees", "degree", "of"})
_FILLER |= {"freedom", "parameter", "parameters", "the", "law", "on"}
_PARAMETERS = ("mean", "variance", "sd", "rate", "scale", "shape", "df")
_WRONG_FAMILY = incorrect(
    "wrong_family", "This is the wrong family; check its support and the form of its density."
)
_SQUARE = re.compile(r"\^\{?2\}?")
_ALLOWED: dict[str, tuple[str, Callable[[Decimal], bool]]] = {
    "real": ("a real number", lambda x: True),
    "positive": ("positive", lambda x: x > 0),
    "chance": ("between 0 and 1", lambda x: 0 <= x <= 1),
    "whole": ("a whole number", lambda x: x >= 0 and is_whole(x)),
}


class Distribution(Notated):
    kind = "distribution"

    def __init__(
        self,
        key: Any,
        vars: Mapping[str, str] | None = None,
        *,
        gamma: str = "rate",
        **declarations: Any,
    ) -> None:
        if gamma not in ("rate", "scale"):
            raise KeyProblem(f'gamma is "rate" or "scale", not {gamma!r}.')
        self.gamma = gamma
        super().__init__(key, vars, {"gamma": gamma}, **declarations)

    def read_key(self, text: str, scope: Scope) -> Node:
        return only_reading(_read_law(tokenize(text), scope))

    def read(self, tokens: list[Token]) -> list[Reading]:
        if tokens and tokens[0].text == "B" and self.tree.text == "Beta":  # else the binomial
            tokens = [tokens[0].changed(text="Beta"), *tokens[1:]]
        return _read_law(tokens, self.space.scope)

    def sides(self, text: str) -> list[list[Token]]:
        tokens = [t.changed(text="~") if t.text == "is" else t for t in tokenize(text)]
        if any(token.text == "with" for token in tokens):  # "... with mean = 0" has no label
            marks = [place for place, token in enumerate(tokens) if token.text == "~"]
            return [tokens[marks[0] + 1 :] if marks else tokens]
        cuts = [place for place in top_level(tokens) if tokens[place].text in ("~", "=", "≈", ":")]
        sides = [tokens[a + 1 : b] for a, b in pairwise([-1, *cuts, len(tokens)])]
        while len(sides) > 1 and (tokens[cuts.pop(0)].text == "~" or not self._is_law(sides[0])):
            del sides[0]
        return sides[: limits.CHAIN]

    def _is_law(self, tokens: list[Token]) -> bool:
        try:
            self.shape(self.read(tokens)[0].tree)
        except ReadError:
            return False
        return True

    def shape(self, raw: Node) -> Node:
        """The law with its arguments in order, named unless that goes without saying."""
        family = FAMILIES[raw.text]
        order = [self.gamma if n == "b" and family.standard == "Gamma" else n for n in family.order]
        given: dict[int, Node] = {}
        for count, arg in enumerate(raw.args):
            named = arg.op == "keyword"
            name = arg.text if named else order[count] if count < len(order) else ""
            if name in ("beta", "b") and name not in family.parameters:
                name = order[-1]
            elif name.endswith("2") and order[-1] == "variance":  # tau^2 =
                name = "variance"
            elif name == "theta" and order[-1] == "scale":
                name = "scale"
            elif name == "mean" and raw.text == "Gamma" and 0 in given:
                name, arg = "scale", arg.changed(args=(apply("div", arg.args[0], given[0]),))
            way = family.parameters.get(name)
            if way is None or way.place in given:
                break
            value = scalar(arg.args[0] if named else arg)
            usual = name in order and family.standard != "Gamma"
            usual |= name in ("shape", "df")
            given[way.place] = value if usual else Node("keyword", (value,), name)
        if not len(given) == len(raw.args) == len(order):
            raise ReadError("arguments", f"Write it as {raw.text}({', '.join(order)}).")
        return Node("law", tuple(given[place] for place in sorted(given)), raw.text)

    def _given(self, tree: Node) -> list[tuple[str, Parameter, Node]]:
        """Each parameter's name, its way of being given and its value, implied ones included."""
        family = FAMILIES[tree.text]
        found = [("", Parameter(place, "real"), value) for place, value in family.fixed.items()]
        for usual, arg in zip(family.order, tree.args, strict=True):
            name, value = (arg.text, arg.args[0]) if arg.op == "keyword" else (usual, arg)
            found.append((name, family.parameters[name], self.space.expand(value)))
        return sorted(found, key=lambda item: item[1].place)

    def _standard(self, tree: Node) -> tuple[str, list[Node]]:
        values = [way.to_standard(value) for _, way, value in self._given(tree)]
        standard = FAMILIES[tree.text].standard
        special = laws.special_case(standard, values)
        if special and all(
            not names_in(values[k]) and constant(values[k]) == 1 for k in special[0]
        ):
            return special[1:]
        return standard, values

    def entries_of(self, tree: Node) -> Sequence[Node]:
        """The parameters as the key gives them; none if this is another family."""
        (standard, values), ways = self._standard(tree), self._given(self.tree)
        if FAMILIES[tree.text].standard == FAMILIES[self.tree.text].standard:
            values = [way.to_standard(value) for _, way, value in self._given(tree)]
        elif standard != FAMILIES[self.tree.text].standard:
            return []
        return [way.from_standard(values[way.place]) for name, way, _ in ways if name]

    def _require_law(self, tree: Node) -> None:
        """Refuse parameters that give no law, whatever values their names take."""
        given = self._given(tree)
        for name, way, value in given:
            words, allowed = _ALLOWED[way.domain]
            if names_in(value):
                fails = never_holds(laws.within(way.domain, value), self.space)
            else:
                fails = not ((size := value_of(value)).is_finite() and allowed(size))
            if fails:
                raise ReadError("no_value", f"The parameter {name} must be {words}; check it.")
        if tree.text == "U" and self._is_reversed(given[0][2], given[1][2]):
            raise ReadError("no_value", "There is no such distribution: put the lower end first.")

    def _is_reversed(self, low: Node, high: Node) -> bool:
        if names_in(low) or names_in(high):
            return never_holds(apply("lt", low, high), self.space)
        return value_of(low) >= value_of(high)

    def validate(self) -> None:
        for _, _, value in self._given(self.tree):
            require_value(value, self.space)
        self._require_law(self.tree)

    def grade(self, tree: Node) -> Result:
        if not names_in(self.space.expand(tree)):  # 1.0001 is near 1, yet no probability
            self._require_law(tree)
            return self._compare(tree)
        result = self._compare(tree)
        if result.reason != "equal":  # the search for a value is spared where the key has one
            self._require_law(tree)
        return result

    def _compare(self, tree: Node) -> Result:
        given = self._given(tree)
        if FAMILIES[tree.text].standard == FAMILIES[self.tree.text].standard:
            wanted = [way.to_standard(value) for _, way, value in self._given(self.tree)]
        else:
            (family, wanted), (other, values) = self._standard(self.tree), self._standard(tree)
            if family != other:
                return _WRONG_FAMILY
            if other != FAMILIES[tree.text].standard:
                given = [("", Parameter(k, "real"), value) for k, value in enumerate(values)]
        results = []
        # Each is compared as the student gave it, so that a rounded scale is judged as a scale.
        for name, way, value in given:
            result = grade_member(way.from_standard(wanted[way.place]), value, self.space)
            if result.verdict == "incorrect" and not name:
                result = _WRONG_FAMILY
            elif result.verdict == "incorrect":
                result = replace(
                    result, message=f"Look again at the parameter {name}. {result.message}"
                )
            results.append(result)
        return worst(results)

    @property
    def instructions(self) -> str:
        example = ", like `Name({}, {})`".format(*instructions.placeholders(self.space))
        return (
            f"A distribution{instructions.in_names(self.space)}{example}; {instructions.PRECISION}."
            f" `N` takes the variance, `Gamma` and `Exp` the {self.gamma}."
        )

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        family, wanted = self._standard(self.tree)
        if not audit.is_function(value):
            other, found = self._standard(self.with_key(value).tree)
            pairs = zip(wanted, found, strict=False)
            return family == other and all(audit.same_formula(*p, self.space, error) for p in pairs)
        points = audit.audit_points(self.space, 4) if self.space.variables else [{}]
        for point, share in product(points, (0.07, 0.3, 0.55, 0.9)):
            cdf, quantile = laws.cdf(family, [float(Precise(point).evaluate(v)) for v in wanted])
            x = float(quantile(share))
            found_share = audit.call(value, self.space, point, x)
            if not audit.agree(Decimal(float(cdf(x))), found_share, error):
                return False
        return True


def _read_law(tokens: list[Token], scope: Scope) -> list[Reading]:
    """Readings of a family's name followed by its arguments, in brackets or not."""
    words = [*(token.text.lower() for token in tokens), ""]
    tokens = [
        token
        for token, (word, following) in zip(tokens, pairwise(words), strict=True)
        if word not in _FILLER and not (word == "-" and following in _FILLER)
    ]
    if len(tokens) > 1 and tokens[0].text in ("a", "an", "A") and tokens[1].kind == "word":
        tokens = tokens[1:]
    if scipy := [token.text for token in tokens[:2]] in (["stats", "."], ["st", "."]):
        tokens = tokens[2:]
    standard = bool(tokens) and tokens[0].text.lower() == "standard"
    family, rest = _family(tokens[standard:])
    if standard and not rest and family in laws.STANDARD_MEMBERS:
        return [Reading(Node("law", laws.STANDARD_MEMBERS[family], family))]
    rest = [token for token in rest if token.text != "df" or token is not rest[-1]]
    if rest and rest[0].text in ("_", ","):
        rest = rest[1:]
    while rest and rest[0].text in OPENERS and rest[-1].text in CLOSERS and _is_one_group(rest):
        rest = rest[1:-1]
    arguments = [_argument(part, scope) for part in split(rest, (",", ";", "and")) if part]
    del arguments[limits.CHAIN :]
    combinations = zip(range(limits.READINGS), product(*arguments), strict=False)
    found = [
        Reading(Node("law", tuple(r.tree for r in parts), family), all(r[1] for r in parts))
        for _, parts in combinations
    ]
    return [Reading(_from_scipy(tree), ruled) for tree, ruled in found] if scipy else found


def _from_scipy(law: Node) -> Node:
    """The law with each argument named as SciPy takes it."""
    order = laws.SCIPY.get(law.text, "").split()
    if not order or len(law.args) > len(order):
        raise ReadError("arguments", f"Write it as {law.text}(...), without stats.")
    args = [
        arg if arg.op == "keyword" else Node("keyword", (arg,), name)
        for name, arg in zip(order, law.args, strict=False)
    ]
    if FAMILIES[law.text].standard == "Gamma":
        args = [arg for arg in args if arg != Node("keyword", (ZERO,), "loc")]
    return law.changed(args=tuple(args))


def _is_one_group(tokens: Sequence[Token]) -> bool:
    level = 0
    for token in tokens[:-1]:
        level += (token.text in OPENERS) - (token.text in CLOSERS)
        if not level:
            return False
    return True


def _family(tokens: list[Token]) -> tuple[str, list[Token]]:
    """The longest start of the tokens that names a family, and what follows it."""
    spelled = [token.text.lower() for token in tokens[:8]]
    for end in range([*spelled, "("].index("("), 0, -1):
        word = re.sub(r"[-']", "", _SQUARE.sub("2", "".join(spelled[:end])))
        closed = spelled[:end].count("{") == spelled[:end].count("}") and spelled[end - 1] != "-"
        if word in laws.BY_NAME and closed:
            return laws.BY_NAME[word], tokens[end:]
    if spelled[:2] == ["chi", "_"]:  # the square after the subscript
        for length in (2, 4):
            if _SQUARE.fullmatch("".join(token.text for token in tokens[-length:])):
                return "chi2", tokens[1:-length]
    raise ReadError("unknown_family", "Name a distribution and its parameters, as in F(3, 17).")


def _argument(tokens: list[Token], scope: Scope) -> list[Reading]:
    signs = [place for place in top_level(tokens) if tokens[place].text == "="]
    if signs and signs[0] + 1 < len(tokens):
        name = _SQUARE.sub("2", "".join(token.text for token in tokens[: signs[0]])).lower()
        tokens = tokens[signs[0] + 1 :]
    elif tokens[1:] and tokens[0].text in _PARAMETERS and tokens[1].spaced:  # not mean(X)
        name, tokens = tokens[0].text, tokens[1:]
    else:
        return readings(tokens, scope)
    found = readings(tokens, scope)
    return [Reading(Node("keyword", (r.tree,), name), r.by_the_rules) for r in found]
