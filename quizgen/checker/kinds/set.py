"""A set: of numbers, of points, or of the values of a variable that meet a condition."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from typing import Any, Self

from quizgen.checker import audit, instructions
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.points import Domain
from quizgen.checker.evaluation.precise import constant
from quizgen.checker.evaluation.regions import Universe, ends
from quizgen.checker.evaluation.space import space_of
from quizgen.checker.evaluation.tolerance import is_whole, value_of
from quizgen.checker.kinds.forms import require_value
from quizgen.checker.kinds.set_grading import DIFFERENT, SetGrader
from quizgen.checker.kinds.set_reading import (
    UNNAMED,
    bracket_readings,
    chain,
    own_variable,
    set_tokens,
)
from quizgen.checker.memory import remembered, remembering
from quizgen.checker.notated import Notated
from quizgen.checker.notation.commas import comma_readings, with_decimal_commas
from quizgen.checker.notation.formulas import condition, scalar
from quizgen.checker.notation.keys import notation, plain
from quizgen.checker.notation.labels import without_counted_labels
from quizgen.checker.notation.reading import (
    Reading,
    only_reading,
    perhaps_meant,
    readings,
    tokenize,
)
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.sets import (
    is_nested,
    is_pair,
    listed,
    membership,
    settle_set,
    whole_members,
)
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import (
    COMPARISONS,
    DOTS,
    Node,
    name,
    names_in,
    number,
    substitute,
    walk,
)
from quizgen.checker.printing import exact
from quizgen.checker.result import Result, incorrect

_INTEGERS = re.compile(r"\{[0-9]+(?:, [0-9]+)*\}")  # the commonest key, read without the parser


class Set(Notated):
    kind = "set"

    def __init__(
        self,
        key: Any,
        vars: Mapping[str, str] | None = None,
        *,
        var: str | None = None,
        support: Iterable[Any] | None = None,
        integer: bool = False,
        endpoints: bool = False,
        solved: bool = False,
        unit: str | None = None,
        **declarations: Any,
    ) -> None:
        if var is not None and var not in (vars or {}):
            vars = {**(vars or {}), var: "real"}
        if support is not None:
            support = [x if type(x) in (int, float) else notation(x) for x in support]
        flags = {"integer": integer, "endpoints": endpoints, "solved": solved}
        options = {"var": var, "support": support, "unit": unit} | {
            k: True for k, v in flags.items() if v
        }
        super().__init__(_key_text(key), vars, options, **declarations)

    @cached_property
    def var(self) -> str:
        """The variable: as declared, or else the only name there is if the key tests it."""
        if "var" in self._options:
            return str(self._options["var"])
        tests = any(sign in self.key for sign in "<>=")
        return next(iter(self._vars)) if len(self._vars) == 1 and tests else UNNAMED

    @cached_property
    def universe(self) -> Universe:
        space = self.space
        if self.var == UNNAMED:
            let = tuple(self._options.get("let", {}).items())
            where = tuple(self._options.get("where", ()))
            space = space_of((*self._vars.items(), (UNNAMED, "real")), where, let, space.n)
        if self.var not in space.domains or self.var in space.samples:
            raise KeyProblem(f"`var` must be a declared variable, and {self.var} is not.")
        domain = space.domains[self.var]
        if self._options.get("integer") and not domain.integer:
            domain = Domain(domain.low + 1, domain.high, integer=True)
        support = self._options.get("support")
        if support is not None:
            values = (
                constant(scalar(self.read_key(x, space.scope))) if isinstance(x, str) else x
                for x in support
            )
            support = tuple(sorted(set(map(float, values))))
        return Universe(space, self.var, domain, support)

    @cached_property
    def _nested(self) -> bool:
        """Whether the members are points or sets, not numbers."""
        if _INTEGERS.fullmatch(self.key):
            return False
        raw = self.read_key(self.key, self.space.scope)
        if raw.op != "list" or DOTS in raw.args:
            return is_nested(raw)
        pairs = [arg for arg in raw.args if is_pair(arg) and arg.text == "()"]
        # Without braces, (0, 1), (2, 3) is two intervals; (1, 0) can only be a point.
        points = bool(pairs) and (raw.text == "{}" or not all(map(_rises, pairs)))
        return points or is_nested(raw) or (raw.text == "()" and len(raw.args) > 2)

    @cached_property
    def _grader(self) -> SetGrader:
        return SetGrader(self.universe, bool(self._options.get("endpoints")))

    def sides(self, text: str) -> list[list[Token]]:
        if unit := self._options.get("unit"):  # "rules 2 and 5"
            text = re.sub(
                rf"(?i)(?<![a-z]){re.escape(unit.removesuffix('s'))}s?(?![a-z])", " ", text
            )
        tokens = set_tokens(text, self.space.scope, self.var)
        if self._nested and (bare := without_counted_labels(typed := tokenize(text))) != typed:
            tokens = bare
        if not any(token.text in ("=", "≈") for token in tokens):
            return [tokens]
        if self._nested:
            raise ReadError("shape", "Give the coordinates alone, in order, without their names.")
        return [tokens] if self._has_variable(tokens) else chain(tokens)

    def _has_variable(self, tokens: list[Token]) -> bool:
        if self.var == UNNAMED:
            return own_variable(tokens, self.space.scope) is not None
        return any(token.text == self.var for token in self.space.scope.resolve(tokens))

    def read_key(self, text: str, scope: Scope) -> Node:
        return _read_key(text, scope, self.var)

    def read(self, tokens: list[Token]) -> list[Reading]:
        scope = self.space.scope
        letter = own_variable(tokens, scope) if self.var == UNNAMED else None
        if letter:
            scope = Scope([*scope.variables, letter], scope.samples)
        found = readings(tokens, scope)
        if self._nested:
            found = [each for reading in found for each in _nested_readings(reading)]
        else:
            found = self._with_commas_read_otherwise(found, tokens, scope)
            found = [each for r in found for each in bracket_readings(r, self._lists_first)]
        own = {letter: name(UNNAMED)} if letter else {}
        return [Reading(substitute(tree, own), ruled) for tree, ruled in found]

    def _with_commas_read_otherwise(
        self, found: list[Reading], tokens: list[Token], scope: Scope
    ) -> list[Reading]:
        """1,740 and 0,25 list two values, but may have been meant as one."""
        variants = [v for v in comma_readings(tokens) if v != tokens] if len(tokens) <= 4 else []
        if variants and self.universe.domain.high == 1 and not self.universe.discrete:
            return readings(variants[-1], scope)  # two integers cannot both lie in (0, 1)
        return found + perhaps_meant(tokens, scope, *variants, with_decimal_commas(tokens))

    @cached_property
    def _lists_first(self) -> bool:
        members = self._members(self.tree) if self.var == UNNAMED else None
        whole = members and all(not names_in(m) and is_whole(constant(m)) for m in members)
        return self.universe.domain.integer or bool(whole)

    def shape(self, raw: Node) -> Node:
        if self._nested or is_nested(raw):
            return Node("list", tuple(whole_members(raw, scalar)), "{}")
        members = listed(raw)
        if members is not None:
            return Node("list", tuple(map(scalar, members)), "{}")
        tree = settle_set(raw, scalar, condition)
        self._condition(tree)
        return tree

    def _members(self, tree: Node) -> list[Node] | None:
        members = list(tree.args) if self._nested or is_nested(tree) else listed(tree)
        return None if members is None else [self.space.expand(member) for member in members]

    def _condition(self, tree: Node) -> Node:
        test = remembered((self.var, tree), lambda: condition(membership(name(self.var), tree)))
        return self.space.expand(test)

    def entries_of(self, tree: Node) -> Sequence[Node]:
        if is_pair(tree) or tree.op == "interval":
            return [self.space.expand(end) for end in tree.args]
        return [x for member in self._members(tree) or [] for x in _values(member)]

    def validate(self) -> None:
        for entry in self.entries():
            require_value(entry, self.space)
        if self.universe.support == ():
            raise KeyProblem("`support` must hold at least one value.")
        if self._options.get("solved") and not self._is_solved(self.tree):
            raise KeyProblem(f"The key {self.key} is not solved for its variable.")

    def _is_solved(self, tree: Node) -> bool:
        var = name(self.var)
        return self._nested or all(
            self.var not in names_in(side) or side == var
            for part in walk(self.space.expand(tree))
            if part.op in COMPARISONS or part.op == "in"
            for side in part.args
        )

    def grade(self, tree: Node) -> Result:
        wanted, given = self._members(self.tree), self._members(tree)
        for member in self.entries_of(tree):
            if not names_in(member):
                value_of(member)
        if given and any(self.var in names_in(member) for member in given):
            raise ReadError("shape", f"Give a set, or a condition on {self.var}.")
        if not self._nested and is_nested(tree):
            return incorrect("wrong_shape", "List single values here, not points or sets of them.")
        if wanted is not None and given is not None and (self._nested or not self.universe.support):
            return self._grader.grade_members(wanted, given)
        written = [end for end in tree.args if end != DOTS] if DOTS in tree.args else []
        if self.universe.support is None and self._grader.strays(given or written):
            return DIFFERENT
        if given and self.universe.support and self._grader.all_unsupported(given):
            return DIFFERENT
        if result := self._grader.grade_runs(self.formula, self.space.expand(tree)):
            return result
        result = self._grader.grade_regions(self._condition(self.tree), self._condition(tree))
        if (
            result.verdict == "correct"
            and self._options.get("solved")
            and not self._is_solved(tree)
        ):
            return incorrect("form", f"This is the right set, but solve it for {self.var}.")
        return result

    @property
    def key_is_an_answer(self) -> bool:
        """An interval of integers is not: typed in brackets, it would list two values."""
        return not (is_pair(self.tree) and self.universe.domain.integer)

    @property
    def typed_key(self) -> str:
        if self.key_is_an_answer:
            return super().typed_key
        return to_text(membership(name("x" if self.var == UNNAMED else self.var), exact(self.tree)))

    @property
    def instructions(self) -> str:
        var = self.var
        a, b, *_ = instructions.placeholders(self.space)
        forms = [
            f"`{{{a}, {b}}}`",
            f"`{{{a}, ..., {b}}}`" if self.universe.discrete else f"`[{a}, {b}]`",
        ]
        if var != UNNAMED:
            forms.append(f"`{var} > {a}`")
        line = "A set" if var == UNNAMED else f"A set of values of `{var}`"
        line += f"{instructions.in_names(self.space, [var])}, like {', '.join(forms)}"
        line += " or `none`" + ("." if self.universe.discrete else f"; {instructions.PRECISION}.")
        line += f" Solve for `{var}`." if self._options.get("solved") and var != UNNAMED else ""
        return line + (" End points count." if self._options.get("endpoints") else "")

    def loosened(self, key: Any) -> Self:
        """Data has lost its brackets, so its members are taken to be of the key's own sort."""
        of_sets = self._nested and any(member.text == "{}" for member in self.tree.args)
        return super().loosened(notation(key, "{}", "{}") if of_sets else key)

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        other = self.mistaken(value)
        wanted, found = self._members(self.tree), other._members(other.tree)
        if self._nested != other._nested:
            return False
        if wanted is not None and found is not None and (self._nested or not self.universe.support):

            def same(a: Node, b: Node) -> bool:
                if a.op != "list" and b.op != "list":
                    return audit.same_formula(a, b, self.space, error)
                if a.text == b.text == "{}":
                    covered = all(x in b.args or any(same(x, y) for y in b.args) for x in a.args)
                    return covered and all(
                        y in a.args or any(same(x, y) for x in a.args) for y in b.args
                    )
                alike = a.text == b.text and len(a.args) == len(b.args)
                return alike and all(map(same, a.args, b.args))

            return same(*(Node("list", tuple(side), "{}") for side in (wanted, found)))
        slices = self.universe.slices(self._condition(self.tree), self._condition(other.tree))
        return all(
            len(s.wanted) == len(s.given)
            and all(map(audit.agree, map(Decimal, ends(s.wanted)), ends(s.given), repeat(error)))
            and self._grader.ends_agree(s)
            for s in slices
        )


@remembering
def _read_key(text: str, scope: Scope, var: str) -> Node:
    if _INTEGERS.fullmatch(text):
        return Node("list", tuple(map(number, text[1:-1].split(", "))), "{}")
    return only_reading(readings(set_tokens(text, scope, var), scope))


def _key_text(key: Any) -> str:
    """A long run of integers is kept as its ends."""
    if isinstance(key, set | frozenset | list | tuple) and any(
        isinstance(member, set | frozenset) for member in key
    ):
        return notation(key, "{}", "{}")
    members = plain(key)
    if not isinstance(members, str) and len(members) > 8 and all(str(m).isdigit() for m in members):
        values = {int(str(member)) for member in members}
        if len(values) == max(values) - min(values) + 1:
            return f"{{{min(values)}, ..., {max(values)}}}"
    return notation(members, "{}")


def _rises(pair: Node) -> bool:
    low, high = map(scalar, pair.args)
    return bool(names_in(low) or names_in(high)) or value_of(low) < value_of(high)


def _values(member: Node) -> list[Node]:
    return [x for arg in member.args for x in _values(arg)] if member.op == "list" else [member]


def _nested_readings(reading: Reading) -> list[Reading]:
    """Brackets are used loosely: [[1, 2], [3]] may be a set of sets, and {1, 2} one member."""
    tree = reading.tree
    if tree.op not in ("list", "or", "and"):
        return [reading]
    as_sets = tuple(arg.changed(text="{}") if arg.text == "[]" else arg for arg in tree.args)
    others = [tree.changed(args=as_sets), Node("list", (tree,), "{}")]
    if tree.text != "{}" or len(tree.args) == 1:  # {(1, 2)}, {(3, 4)} as a union
        others.append(Node("cup", tree.args))
    return [reading, *(Reading(other, False) for other in others if other != tree)]
