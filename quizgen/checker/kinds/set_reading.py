"""The words around a set: labels, "none", and a name for the variable where none is declared."""

import re

from quizgen.checker import limits
from quizgen.checker.errors import ReadError
from quizgen.checker.notation.applications import lone
from quizgen.checker.notation.commas import split, top_level
from quizgen.checker.notation.labels import is_tuple_of_names
from quizgen.checker.notation.matrices import with_commas
from quizgen.checker.notation.reading import Reading, tokenize
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.sets import both_signs, is_nested, is_pair, listed
from quizgen.checker.notation.tree import CONDITIONS, Node, has_decimal, rewrite, walk
from quizgen.checker.notation.vocabulary import CONSTANTS, FUNCTIONS, GREEK_NAMES, KEYWORDS

UNNAMED = "value"  # the variable of a set that declares none
_EMPTY = re.compile(
    r"(?:(?:it|the\w{0,12}?|an?|mle)(?:is)?)?"
    r"(?:none|dne|(?:does|do)(?:not|n't)exist|(?:the)?(?:empty|null)(?:set)?|nothing|undefined"
    r"|(?:thereis|thereare)?no(?:mles?|solutions?|values?|such\w+|maximum|maximizers?)(?:exists?)?)"
    r"|set\(\)|numeric\(0\)"
)
_EVERYTHING = re.compile(r"all(?:real(?:s|numbers)?|values)|everything|(?:the)?(?:whole)?realline")
_LEAD_IN = re.compile(
    r"\s*reject\s*(?:\$?H_?\{?[0₀]\}?\$?|the null)?\s*(?:iff?|when(?:ever)?|for)\b", re.IGNORECASE
)
_OUTWARD = re.compile(r"\s*([\[\]])([^\[\]]+)([\[\]])\s*")
_BETWEEN = re.compile(r"^\s*(?:between|from) (.{1,200}) (?:and|to) (.+)", re.IGNORECASE)
_RELATIONS = frozenset({"<", "<=", ">", ">=", "!=", "=", "==", "in"})


def set_tokens(text: str, scope: Scope, var: str) -> list[Token]:
    """The tokens of the set itself."""
    lead_in = _LEAD_IN.match(text)
    text = " " * lead_in.end() + text[lead_in.end() :] if lead_in else text
    if outward := _OUTWARD.fullmatch(text):  # ]3, 6[
        text = f"{'(' if outward[1] == ']' else '['}{outward[2]}{')' if outward[3] == '[' else ']'}"
    tokens = tokenize(_BETWEEN.sub(r"\1 .. \2", text))
    if all(token.kind == "num" or token.text in "[]{}" for token in tokens):
        tokens = with_commas(tokens)  # as R and NumPy print
    tokens = _without_label(tokens, scope, var)
    words = "".join(token.text for token in tokens).lower()
    if _EMPTY.fullmatch(words) and words not in scope.declared:
        return [Token("word", "emptyset", 0)]
    return [Token("word", "Reals", 0)] if _EVERYTHING.fullmatch(words) else tokens


def _without_label(tokens: list[Token], scope: Scope, var: str) -> list[Token]:
    """Drop `R =`, and each `N =` of `N = 39 or N = 40`; what is left names the same set."""
    outside = top_level(tokens)
    signs = [k for k in outside if tokens[k].text in _RELATIONS or tokens[k].text in ("≈", ":")]
    if not signs or tokens[signs[0]].text not in ("=", "≈", "in", ":"):
        return tokens
    label = [token.text for token in tokens[: signs[0] + 1]]
    if len(label) > 1 and not _is_label(tokens[: signs[0]], label[-1], scope, var):
        return tokens
    kept = tokens[len(label) :]
    for place in reversed(range(1, len(kept)) if len(label) > 1 else ()):
        repeated = [token.text for token in kept[place : place + len(label)]] == label
        if repeated and kept[place - 1].text in (",", ";", "or", "and"):
            del kept[place : place + len(label)]
    if not kept:
        raise ReadError("syntax", "something is missing after this sign.", tokens[-1].at)
    return kept


def _is_label(tokens: list[Token], sign: str, scope: Scope, var: str) -> bool:
    if tokens[0].kind != "word":
        return tokens[0].text == "(" and len(tokens) > 2 and is_tuple_of_names(tokens)
    if any(tokens[place].text in ("+", "-", "*", "/", ",", "|") for place in top_level(tokens)):
        return False
    try:
        resolved = scope.resolve(tokens)
    except ReadError:
        return True
    if sign == ":" or all(token.text != var for token in resolved):
        return True
    return len(resolved) == 1 and sign != "in"  # x^2 = 4 is a condition on the variable


def chain(tokens: list[Token]) -> list[list[Token]]:
    """The sides of floor(100/3) = 33, which must each be right."""
    sides = split(tokens, ("=", "≈"))
    return sides if all(sides) and len(sides) <= limits.CHAIN else [tokens]


def own_variable(tokens: list[Token], scope: Scope) -> str | None:
    """The one letter that a student used for the variable, where the question names none."""
    letters = {
        token.text
        for token in tokens
        if token.kind == "word" and (len(token.text) == 1 or token.text in (*GREEK_NAMES, UNNAMED))
    }
    letters -= {*scope.declared, *CONSTANTS, *KEYWORDS, *FUNCTIONS, "U", "u", "R", "Z"}
    compares = any(token.text in _RELATIONS for token in tokens)
    return letters.pop() if compares and len(letters) == 1 else None


def bracket_readings(reading: Reading, lists_first: bool) -> list[Reading]:
    """Two values in brackets are an interval or a list, and a ± b two values or an interval."""
    tree, ruled = distributed(reading.tree), reading.by_the_rules
    reading = Reading(tree, ruled)
    if is_nested(tree):  # {0, 1}, {8, 9} may be meant as a union, and {{1, 2}} as {1, 2}
        values = listed(tree) if tree.text != "{}" or len(tree.args) == 1 else None
        return [reading, *([Reading(Node("list", tuple(values), "{}"), False)] if values else [])]
    if tree.op == "list" and tree.text == "()" and 2 < len(tree.args) > len({*tree.args}):
        return [Reading(Node("list", (tree,), "{}"), ruled), Reading(tree, False)]  # (1, 1, 0)
    if lists_first and (ranges := _with_ranges(tree)) != tree:
        return [Reading(ranges, ruled), Reading(tree, False)]
    two_values = tree.op == "and" or (tree.op == "list" and tree.text in ("", "c"))
    if two_values and is_pair(pair := Node("list", tree.args, "[]")):
        return [reading, Reading(pair, False)]
    if tree.op == "and" and all(map(is_pair, tree.args)):  # (0, 1) and (4, 5)
        return [reading, Reading(Node("cup", tree.args), False)]
    if is_pair(tree) and tree.text in ("[]", "()"):
        as_list = tree.changed(text="{}")
        if any(part.op == "inf" for part in walk(tree)):
            return [reading]
        first, second = (as_list, tree) if lists_first else (tree, as_list)
        return [Reading(first, ruled), Reading(second, False)]
    if tree.op == "list" and len(tree.args) > 1 and all(a.op in CONDITIONS for a in tree.args):
        return [reading, Reading(Node("or", tree.args), False)]  # x < 1, x > 4
    if tree.op == "span" and not lists_first:
        interval = Node("interval", tree.args, "[]")
        first, second = (interval, tree) if has_decimal(tree) else (tree, interval)
        return [Reading(first, ruled), Reading(second, False)]
    if span := _as_range(lone(tree)):
        return [reading, *bracket_readings(Reading(span, False), lists_first)]
    if tree.op == "add" and len(ends := both_signs(tree)) == 2:
        return [reading, Reading(Node("interval", tuple(ends), "[]"), False)]
    if lists_first and tree.op == "in" and is_pair(tree.args[1]):
        as_set = rewrite(tree, {tree.args[1]: tree.args[1].changed(text="{}")}.get)
        return [reading, Reading(as_set, False)]
    return [reading]


def distributed(tree: Node) -> Node:
    """R's 3 + c(-1, 1)*2 as c(3 + -1*2, 3 + 1*2)."""
    parts, lists = [tree], []
    for part in parts:
        if part.op in ("add", "neg", "mul", "div"):
            parts += part.args
        elif part.op == "list" and len(part.args) > 1:
            lists.append(part)
    if len(lists) != 1 or lists[0] is tree or lists[0].text not in ("c", "[]"):
        return tree
    return lists[0].changed(args=tuple(rewrite(tree, {lists[0]: x}.get) for x in lists[0].args))


def _as_range(tree: Node) -> Node | None:
    """2-13 as the values from 2 to 13."""
    if tree.op != "add" or [term.op for term in tree.args] != ["num", "neg"]:
        return None
    low, high = tree.args[0], tree.args[1].args[0]
    rises = high.op == "num" and float(low.text) < float(high.text)
    return Node("span", (low, high)) if rises else None


def _with_ranges(tree: Node) -> Node:
    """0-3, 7-10 as two runs of integers."""
    if tree.op in ("list", "or", "cup") and not is_pair(tree):
        return tree.changed(args=tuple(map(_with_ranges, tree.args)))
    return (not has_decimal(tree) and _as_range(tree)) or tree
