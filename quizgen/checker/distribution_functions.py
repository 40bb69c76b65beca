"""R's distribution functions, which an author may use and a student may not."""

import math
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.tolerance import value_of
from quizgen.checker.notation.reading import read_formula
from quizgen.checker.notation.scope import scope_of
from quizgen.checker.notation.tree import Node, names_in, substitute

# Each takes R's parameters, and gives SciPy's name for the law with its arguments.
_LAWS: dict[str, Callable[..., tuple[Any, ...]]] = {
    "norm": lambda mean=0, sd=1: ("norm", mean, sd),
    "t": lambda df, ncp=0: ("nct", df, ncp) if ncp else ("t", df),
    "chisq": lambda df, ncp=0: ("ncx2", df, ncp) if ncp else ("chi2", df),
    "f": lambda df1, df2, ncp=0: ("ncf", df1, df2, ncp) if ncp else ("f", df1, df2),
    "exp": lambda rate=1: ("expon", 0, 1 / rate),
    "gamma": lambda shape, rate=1, scale=None: ("gamma", shape, 0, scale or 1 / rate),
    "beta": lambda shape1, shape2: ("beta", shape1, shape2),
    "unif": lambda min=0, max=1: ("uniform", min, max - min),
    "cauchy": lambda location=0, scale=1: ("cauchy", location, scale),
    "logis": lambda location=0, scale=1: ("logistic", location, scale),
    "lnorm": lambda meanlog=0, sdlog=1: ("lognorm", sdlog, 0, 2.718281828459045**meanlog),
    "weibull": lambda shape, scale=1: ("weibull_min", shape, 0, scale),
    "binom": lambda size, prob: ("binom", size, prob),
    "pois": lambda lambda_: ("poisson", lambda_),
    "geom": lambda prob: ("nbinom", 1, prob),
    "nbinom": lambda size, prob: ("nbinom", size, prob),
    "hyper": lambda m, n, k: ("hypergeom", m + n, m, k),
}
# The everyday tables, by the routines that scipy.stats calls: it takes half a second to import.
_TABLES: dict[tuple[str, str], Callable[..., Any]] = {
    ("norm", "cdf"): lambda special, x, mean, sd: special.ndtr((x - mean) / sd),
    ("norm", "sf"): lambda special, x, mean, sd: special.ndtr((mean - x) / sd),
    ("norm", "ppf"): lambda special, p, mean, sd: special.ndtri(p) * sd + mean,
    ("norm", "isf"): lambda special, p, mean, sd: -special.ndtri(p) * sd + mean,
    ("t", "cdf"): lambda special, x, df: special.stdtr(df, x),
    ("t", "sf"): lambda special, x, df: special.stdtr(df, -x),
    ("t", "ppf"): lambda special, p, df: special.stdtrit(df, p) + 0,
    ("t", "isf"): lambda special, p, df: 0 - special.stdtrit(df, p),
    ("chi2", "cdf"): lambda special, x, df: special.chdtr(df, x),
    ("chi2", "sf"): lambda special, x, df: special.chdtrc(df, x),
    ("chi2", "ppf"): lambda special, p, df: 2 * special.gammaincinv(df / 2, p),
    ("chi2", "isf"): lambda special, p, df: special.chdtri(df, p),
    ("f", "cdf"): lambda special, x, df1, df2: special.fdtr(df1, df2, x),
    ("f", "sf"): lambda special, x, df1, df2: special.fdtrc(df1, df2, x),
    ("f", "ppf"): lambda special, p, df1, df2: special.fdtri(df1, df2, p),
    ("f", "isf"): lambda special, p, df1, df2: special.fdtri(df1, df2, 1 - p),
}
_DIGITS = 15  # SciPy's last bits differ between machines
_NAMED = re.compile(r"\s*([A-Za-z][\w.]*)\s*=(?!=)(.*)", re.DOTALL)


def _value(law: str, method: str, x: float, *arguments: float) -> Any:
    ordinary = math.isfinite(x + sum(arguments)) and arguments[-1] > 0
    inside = 0 < x < 1 if method in ("ppf", "isf") else x > 0 or law not in ("chi2", "f")
    if ordinary and inside and (direct := _TABLES.get((law, method))):
        from scipy import special

        return direct(special, x, *arguments)
    from scipy import stats

    family = getattr(stats, law)
    return getattr(family, method if hasattr(family, method) else "pmf")(x, *arguments)


def _function(prefix: str, law: str) -> Callable[..., float]:
    @lru_cache(maxsize=1024)
    def function(x: Any, *given: Any, lower_tail: Any = True, **named: Any) -> float:
        try:
            name, *arguments = _LAWS[law](*map(float, given), **{k: float(named[k]) for k in named})
        except (TypeError, ZeroDivisionError):
            code = _LAWS[law].__code__
            wanted = ", ".join(code.co_varnames[: code.co_argcount])
            raise KeyProblem(f"{prefix}{law} takes a value, and then {wanted}.") from None
        methods = {"p": "cdf", "q": "ppf"} if lower_tail else {"p": "sf", "q": "isf"}
        value = _value(name, methods.get(prefix, "pdf"), float(x), *arguments)
        return float(f"{value:.{_DIGITS}g}")

    return function


FUNCTIONS = {prefix + law: _function(prefix, law) for law in _LAWS for prefix in "dpq"}
FUNCTIONS["Phi"] = FUNCTIONS["pnorm"]
_CALL = re.compile(rf"(?<![^\W\d])({'|'.join(FUNCTIONS)})\(")


def with_values(text: str, values: Mapping[str, Node] | None = None) -> str:
    """Notation with each call of a distribution function worked out. `values` are its names'."""
    while calls := list(_CALL.finditer(text)):
        call = calls[-1]  # the last to open holds no other
        arguments, end = _arguments(text, call.end())
        given, named = [], {}
        for argument in arguments:
            if match := _NAMED.fullmatch(argument):
                name = match[1].replace(".", "_").replace("lambda", "lambda_")
                named[name] = _number(match[2], call[1], values or {})
            else:
                given.append(_number(argument, call[1], values or {}))
        if not given:
            raise KeyProblem(f"Give the first argument of {call[1]} without a name.")
        value = FUNCTIONS[call[1]](*given, **named)
        if value != value:
            raise KeyProblem(f"{text[call.start() : end]} has no value. Check its arguments.")
        number = repr(value).removesuffix(".0")
        whole = (call.start(), end) == (0, len(text))
        text = number if whole else f"{text[: call.start()]}({number}){text[end:]}"
    return text


def _arguments(text: str, start: int) -> tuple[list[str], int]:
    arguments, depth = [""], 0
    for place, letter in enumerate(text[start:], start + 1):
        depth += (letter in "([{") - (letter in ")]}")
        if depth < 0:
            return arguments, place
        if letter == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += letter
    raise KeyProblem(f"A bracket is not closed in {text}.")


def _number(text: str, function: str, values: Mapping[str, Node]) -> float:
    if text.strip().lower() in ("true", "false"):
        return text.strip().lower() == "true"
    try:
        tree = substitute(read_formula(text.strip(), scope_of(tuple(values))), values)
    except ReadError as error:
        raise KeyProblem(f"{function} takes numbers. {error}") from None
    if names_in(tree):
        raise KeyProblem(f"{function} takes numbers, and {text.strip()} is a formula.")
    return float(value_of(tree))
