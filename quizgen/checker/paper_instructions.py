"""The line that tells someone with a pen what is due. It is made without the key."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from quizgen.checker.evaluation.points import DOMAINS
from quizgen.checker.evaluation.tolerance import DIGITS
from quizgen.checker.notation.latex import name_to_latex

_PRECISION = f"exact or to at least {DIGITS} significant digits"
_FUNCTIONS = {
    "binomial": "binomial coefficients",
    "factorial": "factorials",
    "Gamma": "the gamma function",
    "Beta": "the beta function",
    "sum": "sums",
    "prod": "products",
    "integral": "integrals",
    "sqrt": "roots",
    "abs": "absolute values",
    "log": "logarithms",
    "exp": "exponentials",
}
_FIXED = {
    "choice": "Fill in one bubble.",
    "multi_choice": "Fill in every bubble that applies. Wrong ones cost credit.",
    "written": "Write your reasoning.",
}


def on_paper(answer: Mapping[str, Any]) -> str | None:
    """Markdown for what `Answer.to_data` gave, or None for a course's own kind."""
    kind, options = answer["kind"], answer.get("options") or {}
    if kind in _FIXED:
        return _FIXED[kind]
    due = _due(kind, answer.get("vars") or {}, options)
    if due is None:
        return None
    if "unit" in options:
        due += f" The unit is {options['unit']}."
    if banned := options.get("without"):
        words = (_FUNCTIONS.get(name) or rf"$\operatorname{{{name}}}$" for name in banned)
        due += f" Do not use {_listed(words, 'or')}."
    return due


def _due(kind: str, declared: Mapping[str, str], options: Mapping[str, Any]) -> str | None:
    samples = [name for name, domain in declared.items() if domain.startswith("sample:")]
    hidden = {*options.get("let", ()), *samples, options.get("var"), *["n"] * ("n" in options)}
    free = [] if kind == "minimal_sufficient" else [n for n in declared if n not in hidden]
    size = str(options.get("n") or options.get("let", {}).get("n"))
    size = size if size.isdecimal() else "n"
    names = [_math(name) for name in free if not (samples and name == "n")]
    names += (
        _math(name)
        for name, meaning in options.get("let", {}).items()
        if any(re.search(rf"\b{x}(\b|_|bar)", str(meaning)) for x in samples)
    )
    names += (f"${x}_1, \\dots, {x}_{{{size}}}$" for x in map(name_to_latex, samples))
    terms = f" in terms of {_listed(names)}" if names else ""
    match kind:
        case "number" if options.get("integer"):
            return "An integer."
        case "number":
            nines = " (near 1, not counting the leading 9s)" if options.get("probability") else ""
            return f"A number, {_PRECISION}{nines}."
        case "expression" | "statistic":
            return f"An exact formula{terms}."
        case "proportional":
            wrt = _listed(map(_math, options["wrt"]))
            return f"A formula{terms}. Positive factors free of {wrt} may be left out."
        case "minimal_sufficient":
            return f"One statistic or several,{terms}."
        case "distribution":
            return (
                f"A named distribution{terms}, with parameters {_PRECISION}. A normal takes the "
                f"variance; a gamma or exponential, the {options.get('gamma', 'rate')}."
            )
        case "set":
            return _set(declared, options, terms)
        case "interval":
            return f"An interval{terms or f', each end {_PRECISION}'}."
        case "matrix":
            return f"A vector or matrix{terms}, {_PRECISION}."
        case "table":
            return f"Fill in each blank{terms}, {_PRECISION}. The blanks count equally."
    return None


def _set(declared: Mapping[str, str], options: Mapping[str, Any], terms: str) -> str:
    var = options.get("var")
    domain = DOMAINS[declared.get(var or "", "real")]
    whole = options.get("integer") or "support" in options or domain.integer
    if not var and len(declared) == 1:  # Only the key tells whether this name is the variable.
        terms = ""
    line = f"A set of values of {_math(var)}" if var else "A set"
    line += terms + ("." if whole else f", {_PRECISION}.")
    line += f" Solve for {_math(var)}." if var and options.get("solved") else ""
    return line + (" End points count." if options.get("endpoints") else "")


def _math(name: str) -> str:
    return f"${name_to_latex(name)}$"


def _listed(words: Iterable[str], last: str = "and") -> str:
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final
