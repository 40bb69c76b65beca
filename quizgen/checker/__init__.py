"""Read a typed answer and judge it against a key."""

from quizgen.checker.answer import Answer
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.follow_through import FollowThrough
from quizgen.checker.kinds.choice import Choice
from quizgen.checker.kinds.distribution import Distribution
from quizgen.checker.kinds.expression import Expression
from quizgen.checker.kinds.matrix import Matrix
from quizgen.checker.kinds.minimal_sufficient import LikelihoodRatio, MinimalSufficient
from quizgen.checker.kinds.multi_choice import MultiChoice
from quizgen.checker.kinds.number import Number
from quizgen.checker.kinds.proportional import Proportional
from quizgen.checker.kinds.set import Set
from quizgen.checker.kinds.statistic import Statistic
from quizgen.checker.kinds.written import Written
from quizgen.checker.registry import KINDS, from_data, judge_case, register_kind
from quizgen.checker.result import Mistake, Result, Verdict

__all__ = [
    "KINDS",
    "Answer",
    "Choice",
    "Distribution",
    "Expression",
    "FollowThrough",
    "KeyProblem",
    "LikelihoodRatio",
    "Matrix",
    "MinimalSufficient",
    "Mistake",
    "MultiChoice",
    "Number",
    "Proportional",
    "ReadError",
    "Result",
    "Set",
    "Statistic",
    "Verdict",
    "Written",
    "from_data",
    "judge_case",
    "register_kind",
]
