"""Every way to write an interval, as its two ends."""

import re
from contextlib import suppress
from itertools import product

from quizgen.checker.errors import ReadError
from quizgen.checker.kinds.set_reading import distributed
from quizgen.checker.notation.commas import comma_readings, split, top_level
from quizgen.checker.notation.formulas import scalar
from quizgen.checker.notation.matrices import with_commas
from quizgen.checker.notation.reading import Reading, perhaps_meant, readings
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.sets import both_signs
from quizgen.checker.notation.tree import INFINITY, ONE, ZERO, Node, apply, walk
from quizgen.checker.notation.vocabulary import CLOSERS, FUNCTIONS, OPENERS

_NO_ENDS = "Give both ends of one interval, as in (1, 2)."
_ORDERS = ("<", "<=", ">", ">=")
_LOWER, _UPPER = (
    rf"\b(?:the )?(?:{words})(?: (?:limit|bound|end ?point|end))?(?: is\b| ?[=:≈])?"
    for words in (r"lower|low|lwr|L[BL]|LCL|(?-i:L)(?= ?=)", r"upper|high|upr|U[BL]|UCL|U(?= ?=)")
)
_AND = r"\s*(?:[,;\n]|\band\b|, and\b)?\s*"
# Each is rewritten to a plainer spelling, in this order.
_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE | re.DOTALL), plain)
    for pattern, plain in (
        (r'\s*attr\(,\s*"conf\.level"\)\s*\[1\] 0?\.\d+\s*$', ""),
        (r"^\s*(?:[\d.]+ percent confidence interval:|[\d.]+ %\s+[\d.]+ %\s*\n|\[1\](?=\s))", ""),
        (r"\+ ?/ ?[-−]|- ?/ ?\+|∓|\\mp\b|\bplus(?: or |[ /-])minus\b", "±"),
        (r"^\s*([\[\]])([^\[\]]+)([\[\]])\s*$", r"(\2)"),
        (r"^\s*(?:between|from)\s", ""),
        (r"^\s*(?:Confidence)?Interval\((?=low=)", "("),
        (rf"{_LOWER}(.{{1,400}}?){_AND}{_UPPER}", r"\1, "),
    )
]
_SIGNED = r"[-+]?(?:[\d.]+(?:e[-+]?\d+)?%?|inf)"
_PRINTED = re.compile(rf"{_SIGNED} {_SIGNED}", re.IGNORECASE)
_DASHED = re.compile(r"-?[\d.]+%? ?- ?[\d.]+%?")


def plainly_spelled(text: str) -> str:
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(plain, text)
    return text


def _without_subject(tokens: list[Token]) -> list[Token]:
    """The interval of `theta in (a, b)` or `{theta : a < theta < b}`."""
    if tokens[0].text == "{" and (inside := _inside(tokens)):
        subject, *rest = split(inside, (":", "|"))
        if len(rest) == 1 and rest[0] and _is_subject(subject):
            return rest[0]
    subject, *rest = split(tokens, ("in",))
    return rest[0] if len(rest) == 1 and rest[0] and _is_subject(subject) else tokens


def read_interval(tokens: list[Token], scope: Scope) -> list[Reading]:
    found = _readings(_without_subject(tokens), scope)
    signs = [token.text for token in tokens if token.text == "%" or token.kind == "num"]
    if [sign == "%" for sign in signs] == [False, False, True]:  # 40 ± 7%
        plain = _readings([token for token in _without_subject(tokens) if token.text != "%"], scope)
        ends = (apply("percent", end) for end in ends_of(plain[0].tree))
        found.append(Reading(Node("list", tuple(ends), "()"), False))
    return found


def _readings(tokens: list[Token], scope: Scope) -> list[Reading]:
    inside = _inside(tokens)
    if not inside:
        raise ReadError("shape", _NO_ENDS)
    if len(split(inside, _ORDERS)) > 1:
        return _from_inequalities(inside, scope)
    if pairs := _two_numbers(inside):
        return [each for low, high in pairs for each in _paired(low, high, scope)]
    for parts in _separated(inside):
        if len(parts) == 2 and all(parts):
            return _paired(parts[0], parts[1], scope)
    signed = _with_one_sign(inside)
    centre, *margin = split(signed, ("±",))
    if len(margin) == 1 and centre and margin[0] and any(t.text == "," for t in signed):
        with suppress(ReadError):  # 1,500 ± 98
            both = _paired(centre, margin[0], scope)
            return [Reading(apply("add", t.args[0], apply("pm", t.args[1])), r) for t, r in both]
    return readings(signed if margin else with_commas(signed), scope)


def ends_of(raw: Node) -> tuple[Node, Node]:
    """The two ends of a raw tree, as formulas."""
    raw = distributed(raw)
    while raw.op == "list" and len(raw.args) == 1:
        raw = raw.args[0]
    signs = sum(part.op == "pm" for part in walk(raw))
    if raw.op in ("list", "interval", "span"):
        ends = [] if signs else list(raw.args)
    else:
        ends = both_signs(raw) if signs == 1 else []
    if len(ends) != 2:
        raise ReadError("shape", _NO_ENDS)
    return scalar(ends[0]), scalar(ends[1])


def _inside(tokens: list[Token]) -> list[Token]:
    """Without the brackets around the whole, whose shapes do not matter."""
    while len(tokens) > 1 and tokens[0].text in "([{" and tokens[-1].text in ")]}":
        level = 0
        for token in tokens[:-1]:
            level += (token.text in OPENERS) - (token.text in CLOSERS)
            if not level:
                return tokens
        tokens = tokens[1:-1]
    return tokens


def _separated(tokens: list[Token]) -> list[list[list[Token]]]:
    """Ways to cut between the ends. The plainest sign wins, so a comma may stand in a number."""
    commas = [k for k in top_level(tokens[:-1]) if tokens[k].text == "," and tokens[k + 1].spaced]
    at_space = [[tokens[:k], tokens[k + 1 :]] for k in commas if len(commas) == 1]
    at_comma = [] if any(token.text == "±" for token in tokens) else [split(tokens, (",",))]
    return [split(tokens, (";", "to", "and", "..", "...")), *at_space, *at_comma]


def _paired(low: list[Token], high: list[Token], scope: Scope) -> list[Reading]:
    return [
        Reading(Node("list", (a.tree, b.tree), "()"), a.by_the_rules and b.by_the_rules)
        for a, b in product(_end(low, scope)[:5], _end(high, scope)[:5])
    ]


def _end(tokens: list[Token], scope: Scope) -> list[Reading]:
    """An end is no lone number, so 1,402 is in thousands, and a decimal only perhaps."""
    first, *others = comma_readings(tokens)
    return readings(first, scope) + perhaps_meant(tokens, scope, *others)


def _two_numbers(tokens: list[Token]) -> list[tuple[list[Token], list[Token]]]:
    """The ends of `-4.6 -1.6` as R prints it, and of `69.1-74.9`."""
    text = "".join(" " * token.spaced + token.text for token in tokens[:9]).strip()
    if _PRINTED.fullmatch(text):
        cut = next(place for place, token in enumerate(tokens) if place and token.spaced)
        return [(tokens[:cut], tokens[cut:])]
    if not _DASHED.fullmatch(text):
        return []
    cut = max(place for place, token in enumerate(tokens) if token.text == "-")
    if tokens[0].text == "-":  # the dash may be the second end's sign
        return [(tokens[:cut], tokens[cut + 1 :]), (tokens[:cut], tokens[cut:])]
    rises = float(tokens[0].text) < float(tokens[cut + 1].text)
    return [(tokens[:cut], tokens[cut + 1 :])] if rises else []


def _with_one_sign(tokens: list[Token]) -> list[Token]:
    """`m +- h` as `m ± h`. Only here, since between two ends `a + -b` is a sum."""
    texts = [token.text for token in tokens]
    for place in top_level(tokens[:-1]) if "±" not in texts else ():
        if {*texts[place : place + 2]} == {"+", "-"}:
            return [*tokens[:place], tokens[place].changed(text="±"), *tokens[place + 2 :]]
    return tokens


def _is_subject(tokens: list[Token]) -> bool:
    """Whether this names a parameter, as mu, sigma^2, p_1 - p_2 and E(X) do, and 2*mu does not."""
    texts = [token.text for token in tokens]
    numbers = (k for k, token in enumerate(tokens) if token.kind == "num")
    return (
        bool(tokens)
        and tokens[0].kind == "word"
        and all(tokens[k - 1].kind == "word" or texts[k - 1] in "_^{" for k in numbers)
        and {*texts}.isdisjoint(("+", "*", "|", "not", "or", "and", "outside", *_ORDERS))
        and not any(len(t) > 1 and FUNCTIONS.get(t) in ("log", "exp", "sqrt", "abs") for t in texts)
        and not any(
            t.spaced and t.kind == tokens[k].kind == "word" for k, t in enumerate(tokens[1:])
        )
    )


def _standing(tokens: list[Token], scope: Scope) -> int:
    """How surely one side of an inequality is the parameter: best if it is no formula here."""
    if not _is_subject(tokens):
        return 0
    try:
        return int(readings(tokens, scope)[0].tree.op == "name")
    except ReadError:
        return 2


def _from_inequalities(tokens: list[Token], scope: Scope) -> list[Reading]:
    """`a < theta < b`, `theta > a and theta < b`, or one bound alone."""
    bounds: dict[bool, list[Token]] = {}  # by whether it is the upper one
    subjects = set()
    for clause in split(tokens, ("and",)):
        sides = split(clause, _ORDERS)
        signs = [clause[k].text for k in top_level(clause) if clause[k].text in _ORDERS]
        if len(sides) not in (2, 3) or not all(sides):
            raise ReadError("shape", _NO_ENDS)
        ranks = [_standing(side, scope) for side in sides]
        place = 1 if len(sides) == 3 or ranks[1] > ranks[0] else 0
        if not (_is_subject(sides[1]) if len(sides) == 3 else ranks[0] != ranks[1]):
            raise ReadError("shape", "Put the parameter alone between the ends, as a < theta < b.")
        subjects.add(tuple(token.text for token in sides[place]))
        for k, sign in enumerate(signs):
            upper = (k == place) == (sign[0] == "<")
            if upper in bounds or len(subjects) > 1:
                raise ReadError("shape", _NO_ENDS)
            bounds[upper] = sides[k + 1 if k == place else k]
    if len(bounds) == 2:
        return _paired(bounds[False], bounds[True], scope)
    ((upper, end),) = bounds.items()
    # The parameter's own range may end at 0 or 1, which then goes without saying.
    others = (apply("neg", INFINITY), ZERO) if upper else (INFINITY, ONE)
    return [
        Reading(
            Node("list", (other, tree) if upper else (tree, other), "()"),
            ruled and other is others[0],
        )
        for other in others
        for tree, ruled in _end(end, scope)
    ]
