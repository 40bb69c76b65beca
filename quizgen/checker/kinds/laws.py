"""The families of distributions, their names, and how each one's parameters may be given."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from quizgen.checker.notation.tree import INFINITY, ONE, TWO, ZERO, Node, apply


def _same(x: Node) -> Node:
    return x


def _inverse(x: Node) -> Node:
    return apply("div", ONE, x)


class Parameter(NamedTuple):
    """One way to give the parameter at `place` of a family's standard form."""

    place: int
    domain: str
    to_standard: Callable[[Node], Node] = _same
    from_standard: Callable[[Node], Node] = _same


class Family(NamedTuple):
    names: str  # in lower case, without spaces
    standard: str  # the family of which this one is a case
    order: tuple[str, ...]  # of the parameters given without a name
    parameters: Mapping[str, Parameter]
    fixed: Mapping[int, Node] = {}


def _named(**ways: tuple[str, Parameter]) -> dict[str, Parameter]:
    return {word: way for name, (others, way) in ways.items() for word in [name, *others.split()]}


_RATE, _SCALE = Parameter(1, "positive"), Parameter(1, "positive", _inverse, _inverse)
_SD = Parameter(1, "positive", lambda x: apply("pow", x, TWO), lambda x: apply("sqrt", x))
_HALVED = Parameter(0, "positive", lambda x: apply("div", x, TWO), lambda x: apply("mul", TWO, x))
_FIRST, _SECOND = Parameter(0, "positive"), Parameter(1, "positive")
_LOCATION, _CHANCE = Parameter(0, "real"), Parameter(1, "chance")
_NORMAL = _named(
    mean=("mu loc", _LOCATION),
    variance=("var sigma2", _SECOND),
    sd=("std stdev sigma scale", _SD),
)
_LOCATION_SCALE = _named(loc=("location", _LOCATION), scale=("", _SECOND))
_SHAPE_SCALE = _named(shape=("alpha a", _FIRST), scale=("beta b", _SECOND))
_PROB = _named(p=("prob", _CHANCE))
_DF = "dof nu n k"

# "b" is the rate or the scale, as the question says.
FAMILIES = {
    "N": Family("n normal norm gaussian gauss", "N", ("mean", "variance"), _NORMAL),
    "Gamma": Family(
        "gamma gam ga erlang",
        "Gamma",
        ("shape", "b"),
        _named(shape=("alpha a k", _FIRST), rate=("lambda", _RATE), scale=("", _SCALE)),
    ),
    "Exp": Family(
        "exp expo expon exponential",
        "Gamma",
        ("b",),
        _named(rate=("lambda", _RATE), scale=("mean", _SCALE)),
        {0: ONE},
    ),
    "chi2": Family(
        "chi2 chisq chisquare chisquared chisqr",
        "Gamma",
        ("df",),
        _named(df=(_DF, _HALVED)),
        {1: _inverse(TWO)},
    ),
    "Beta": Family(
        "beta be",
        "Beta",
        ("a", "b"),
        _named(a=("alpha shape1", _FIRST), b=("beta shape2", _SECOND)),
    ),
    "t": Family("t student studentt studentst", "t", ("df",), _named(df=(_DF, _FIRST))),
    "F": Family("f", "F", ("df1", "df2"), {"df1": _FIRST, "df2": _SECOND}),
    "Bin": Family(
        "bin binom binomial bi b",
        "Bin",
        ("n", "p"),
        _named(n=("size", Parameter(0, "whole"))) | _PROB,
    ),
    "Bernoulli": Family("bernoulli bern ber", "Bin", ("p",), _PROB, {0: ONE}),
    "Poisson": Family(
        "poisson pois poi po poiss p", "Poisson", ("mean",), _named(mean=("lambda mu rate", _FIRST))
    ),
    "U": Family(
        "u unif uniform uni",
        "U",
        ("a", "b"),
        _named(a=("min low lower", _LOCATION), b=("max high upper", Parameter(1, "real"))),
    ),
    "Cauchy": Family("cauchy", "Cauchy", ("loc", "scale"), _LOCATION_SCALE),
    "Laplace": Family("laplace doubleexponential", "Laplace", ("loc", "scale"), _LOCATION_SCALE),
    "Logistic": Family("logistic", "Logistic", ("loc", "scale"), _LOCATION_SCALE),
    "LogNormal": Family("lognormal lognorm", "LogNormal", ("mean", "variance"), _NORMAL),
    "InvGamma": Family("invgamma inversegamma ig", "InvGamma", ("shape", "scale"), _SHAPE_SCALE),
    "Weibull": Family("weibull", "Weibull", ("shape", "scale"), _SHAPE_SCALE),
    "Pareto": Family("pareto", "Pareto", ("shape", "scale"), _SHAPE_SCALE),
    "NegBin": Family(
        "negbin nb nbinom negbinom negativebinomial",
        "NegBin",
        ("r", "p"),
        _named(r=("size", _FIRST)) | _PROB,
    ),
    "Geometric": Family("geometric geom geo", "NegBin", ("p",), _PROB, {0: ONE}),
}
BY_NAME = {word: name for name, family in FAMILIES.items() for word in family.names.split()}
# The order of the arguments in scipy.stats, for the families that it defines as we do.
SCIPY = {
    **dict.fromkeys(("N", "Exp", "Cauchy", "Laplace", "Logistic"), "loc scale"),
    **dict.fromkeys(("chi2", "t"), "df"),
    "Gamma": "a loc scale",
    "Beta": "a b",
    "Bin": "n p",
    "Bernoulli": "p",
    "Poisson": "mu",
}
STANDARD_MEMBERS = {"N": (ZERO, ONE), "Cauchy": (ZERO, ONE), "U": (ZERO, ONE)}


def within(domain: str, value: Node) -> Node:
    """The condition that a formula lies in the range of a parameter."""
    if domain == "real":
        return apply("lt", apply("abs", value), INFINITY)
    if domain == "chance":
        return apply("and", apply("ge", value, ZERO), apply("le", value, ONE))
    return apply("gt" if domain == "positive" else "ge", value, ZERO)


def special_case(standard: str, values: list[Node]) -> tuple[list[int], str, list[Node]] | None:
    """Which parameters, when they are 1, make this the law of another family, and which law."""
    if standard == "Beta":
        return [0, 1], "U", [ZERO, ONE]
    if standard == "t":
        return [0], "Cauchy", [ZERO, ONE]
    if standard == "Weibull":
        return [0], "Gamma", [ONE, _inverse(values[1])]
    return None


def cdf(standard: str, values: list[float]) -> tuple[Callable[..., float], Callable[..., float]]:
    """The distribution function of a standard form, and its inverse."""
    from scipy import stats

    a, b = values[0], values[-1]
    law = {
        "N": lambda: stats.norm(a, b**0.5),
        "Gamma": lambda: stats.gamma(a, scale=1 / b),
        "Beta": lambda: stats.beta(a, b),
        "t": lambda: stats.t(a),
        "F": lambda: stats.f(a, b),
        "Bin": lambda: stats.binom(round(a), b),
        "Poisson": lambda: stats.poisson(a),
        "U": lambda: stats.uniform(a, b - a),
        "Cauchy": lambda: stats.cauchy(a, b),
        "Laplace": lambda: stats.laplace(a, b),
        "Logistic": lambda: stats.logistic(a, b),
        "LogNormal": lambda: stats.lognorm(b**0.5, scale=math.exp(a)),
        "InvGamma": lambda: stats.invgamma(a, scale=b),
        "Weibull": lambda: stats.weibull_min(a, scale=b),
        "Pareto": lambda: stats.pareto(a, scale=b),
        "NegBin": lambda: stats.nbinom(a, b),
    }[standard]()
    return law.cdf, law.ppf
