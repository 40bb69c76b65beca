"""LaTeX macros, expanded as text so that notebooks need no definitions."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial

from quizgen.model.errors import QuizgenError

_OPERATORS = ("Var", "Cov", "Corr", "Bias", "MSE", "SE", "SD", "se", "sd", "tr", "rank", "diag")
DEFAULT_MACROS = {
    **{name: rf"\operatorname{{{name}}}" for name in (*_OPERATORS, "logit", "sign")},
    "E": r"\mathbb{E}",
    "Prob": r"\mathbb{P}",
    "R": r"\mathbb{R}",
    "N": r"\mathbb{N}",
    "Z": r"\mathbb{Z}",
    "ind": r"\mathbf{1}",
    "argmax": r"\operatorname*{arg\,max}",
    "argmin": r"\operatorname*{arg\,min}",
    "iid": r"\overset{\text{iid}}{\sim}",
    "indep": r"\perp\!\!\!\perp",
    "abs": r"\left|#1\right|",
    "norm": r"\left\|#1\right\|",
    # From packages that a notebook's viewer does not load.
    "bm": r"\boldsymbol",
    "mathbbm": r"\mathbb",
    "mathds": r"\mathbb",
}
MAX_EXPANSIONS = 1000

_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[A-Za-z]+|\\.|.)", re.DOTALL)
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")

Rule = tuple[int, Callable[..., str]]
"""How many arguments a command takes, and what to make of them."""


class FormulaError(QuizgenError):
    """A formula that cannot be typeset."""

    def __init__(self, latex: str, fault: str) -> None:
        super().__init__(f"cannot typeset ${latex}$: {fault}")
        self.latex, self.fault = latex, fault
        self.args = latex, fault  # What a copy is made from.


def expand_macros(latex: str, macros: tuple[tuple[str, str], ...]) -> str:
    """Expand the course's macros and the default ones."""
    return rewrite(latex, _rules(macros))


def macro_rule(body: str) -> Rule:
    return max(map(int, re.findall(r"(?<!\\)#([1-9])", body)), default=0), partial(_fill, body)


def rewrite(latex: str, rules: Mapping[str, Rule]) -> str:
    """Replace commands by their rules, as TeX does, until none is left."""
    text, position, budget = latex, 0, MAX_EXPANSIONS
    while match := _COMMAND.search(text, position):
        position = match.end()
        if match[1] not in rules:
            continue
        if (budget := budget - 1) < 0:
            raise FormulaError(latex, f"the macro {match[0]} never stops expanding.")
        count, make = rules[match[1]]
        arguments = []
        for _ in range(count):
            if not (found := _argument(text, position)):
                raise FormulaError(latex, f"{match[0]} needs {count} argument(s) in braces.")
            argument, position = found
            arguments.append(argument)
        text = _join(text[: match.start()], make(*arguments), text[position:])
        position = match.start()
    return text


@cache
def _rules(macros: tuple[tuple[str, str], ...]) -> dict[str, Rule]:
    return {name: macro_rule(body) for name, body in (DEFAULT_MACROS | dict(macros)).items()}


def _fill(body: str, *arguments: str) -> str:
    pieces = re.split(r"(?<!\\)#([1-9])", body)
    pieces[1::2] = [arguments[int(number) - 1] for number in pieces[1::2]]
    return _join(*pieces)


def _join(*pieces: str) -> str:
    """Concatenate, without letting `\\mu` and `x` become `\\mux`."""
    text = ""
    for piece in pieces:
        text += " " + piece if piece[:1].isalpha() and _ENDS_IN_COMMAND.search(text) else piece
    return text


def _argument(text: str, position: int) -> tuple[str, int] | None:
    """The next token or braced group, and where it ends."""
    first = _TOKEN.match(text, position)
    if not first or first[1] == "}":
        return None
    if first[1] != "{":
        return first[1], first.end()
    depth = 1
    for token in _TOKEN.finditer(text, first.end()):
        depth += (token[1] == "{") - (token[1] == "}")
        if not depth:
            return text[first.end() : token.start(1)], token.end()
    return None
