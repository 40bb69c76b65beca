"""The names that every block and text of a page has without an import."""

import builtins
import math
from fractions import Fraction

from quizgen.authoring import plots
from quizgen.authoring.data import Data
from quizgen.authoring.markdown.code import Names
from quizgen.authoring.problem import Estimate
from quizgen.authoring.rng import require
from quizgen.checker import LikelihoodRatio
from quizgen.checker.distribution_functions import FUNCTIONS

_MATH = ("sqrt", "exp", "log", "floor", "ceil", "comb", "factorial", "prod")
_FOR_TEXTS = ("sorted", "round", "float", "int", "set", "list", "enumerate", "any", "all")
_PLOTS = ("plot", "Dots", "Line", "Stems", "Curve", "Histogram", "BoxPlot")


def provided() -> Names:
    return {
        **{each.__name__: each for each in (Fraction, require, Data, Estimate, LikelihoodRatio)},
        **{name: getattr(math, name) for name in _MATH},
        **{name: getattr(builtins, name) for name in _FOR_TEXTS},
        **{name: getattr(plots, name) for name in _PLOTS},
        **FUNCTIONS,
    }
