import json
import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy
from scipy import stats

from quizgen.checker import (
    KINDS,
    Answer,
    Choice,
    Distribution,
    Expression,
    KeyProblem,
    LikelihoodRatio,
    Matrix,
    MinimalSufficient,
    Mistake,
    MultiChoice,
    Number,
    Proportional,
    Result,
    Set,
    Statistic,
    Written,
    from_data,
    judge_case,
    register_kind,
)

TN = {"theta": "positive", "n": "count"}
OPTIONS = {"a": "one", "b": "two", "c": "three", "d": "four"}
theta, n = sympy.symbols("theta n")


def test_importing_loads_no_heavy_library():
    code = "import sys, quizgen.checker; print({'sympy', 'scipy', 'mpmath'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("answer", "key", "shown"),
    [
        (Number(Fraction(-1, 3)), "-1/3", r"$-\frac{1}{3} \approx -0.33333$"),
        (Number(Fraction(1, 4)), "1/4", r"$\frac{1}{4} = 0.25$"),
        (Number(0.1), "0.1", "$0.1$"),
        (Number(np.int64(7)), "7", "$7$"),
        (Number(math.pi), "3.141592653589793", r"$\approx 3.1416$"),
        (Number(1 - sympy.exp(-2)), "1 - exp(-2)", r"$1 -e^{-2} \approx 0.86466$"),
        (Expression(-(theta**2) / (2 * n), TN), "-theta^2/(2*n)", r"$-\frac{\theta^{2}}{2 n}$"),
        (Expression("2*n/3*n/4", TN), "2*n/3*n/4", r"$\frac{n^{2}}{6}$"),
        (Set({10, 9}), "{9, 10}", r"$\{9, 10\}$"),
        (Matrix(np.eye(1)), "[[1]]", r"$\begin{pmatrix} 1 \end{pmatrix}$"),
        (Distribution("Exp(2)"), "Exp(2)", r"$\operatorname{Exp}(\text{rate} = 2)$"),
    ],
)
def test_python_values_become_notation(answer, key, shown):
    assert (answer.key, answer.shown_key) == (key, shown)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Number("x"),
        lambda: Number("1/0"),
        lambda: Number(math.nan),
        lambda: Number(None),
        lambda: Number("1/2", integer=True),
        lambda: Number(2, probability=True),
        lambda: Number(2, without=["sine"]),
        lambda: Expression("theta/2n", TN),
        lambda: Expression("x", {"x": "big"}),
        lambda: Expression("log(-theta)", TN),
        lambda: Expression("theta", TN, where=["theta < 0"]),
        lambda: Expression("a", TN, let={"a": "b", "b": "a"}),
        lambda: Proportional("theta", TN, wrt=["mu"]),
        lambda: Distribution("Beta(0, 1)"),
        lambda: Matrix([[1, 2], [3]]),
        lambda: Matrix([1, 2], free=[(2, 0)]),
        lambda: Choice(OPTIONS, "e"),
        lambda: Written([]),
    ],
)
def test_a_bad_key_is_refused_on_construction(build):
    with pytest.raises(KeyProblem):
        build()


def test_an_answer_is_immutable():
    with pytest.raises(AttributeError):
        Number(1).key = "2"


def test_a_read_error_gives_a_place_and_a_hint():
    message = Expression("theta/n", TN).check("theta/N").message
    assert message == "At character 7: N is not used here; did you mean n?"
    assert Number(1).check(" \n").reason == "blank"


def test_instructions_do_not_depend_on_the_key():
    assert Set(set()).instructions == Set({4, 5}).instructions == Set({(1, 2)}).instructions
    assert MinimalSufficient("min(X)").instructions == MinimalSufficient("Xbar, S").instructions
    assert Matrix([1, 2]).instructions == Matrix(np.eye(3)).instructions
    assert "17/23" not in Number("17/23").instructions


def test_a_named_mistake_gives_its_feedback_and_credit():
    slip = Mistake(Fraction(100, 3), "Round down.", credit=0.5)
    result = Number(33, integer=True).check("33.3", [slip])
    assert result == Result("incorrect", "mistake", "Round down.", "33.3", "33.3", 0.5, slip)
    assert Number(33, integer=True).check("35", [slip]).mistake is None
    for mistake in (slip, Mistake({(1, 2)}, "x"), Mistake([[1, 2], [3, 4]], "x", name="y")):
        assert Mistake.from_data(json.loads(json.dumps(mistake.to_data()))) == mistake


def test_a_named_mistake_in_sufficiency_keeps_the_witness():
    slip = Mistake("max(X)", "The minimum matters too.")
    result = MinimalSufficient("(min(X), max(X))").check("2 X_(n)", [slip])
    assert (result.reason, result.mistake) == ("not_sufficient", slip)
    first, second = (
        json.loads(f"[{part.split(')')[0]}]") for part in result.message.split("(")[1:]
    )
    assert max(first) == max(second)
    assert min(first) != min(second)


@pytest.mark.parametrize(
    ("answer", "key", "collides"),
    [
        (Matrix([["11/12", 1]]), [["23/25", 1]], True),
        (Distribution("N(0, 11/12)"), "N(0, 23/25)", True),
        (Set("{11/12}"), "{23/25}", True),
        (Number("1000/3"), 333, True),
        (Number("100/3"), 33, True),
        (Number("100/3"), 35, False),
        (Number(33, integer=True), "100/3", False),
        (Number("0.4567"), "0.4574", True),
        (Expression("theta/n", TN), "theta*n^-1", True),
        (Expression("theta/3", TN), "0.333*theta", True),
        (Proportional("theta^n", TN, wrt=["theta"]), "n*theta^n", True),
        (Proportional("theta^n", TN, wrt=["theta"]), "theta", False),
        (Set({39, 40}), {40}, False),
        (Set("2 < x < 5", var="x", integer=True), {3, 4}, True),
        (MinimalSufficient("sum(X)"), "mean(X)", True),
        (Choice(OPTIONS, "a"), "b", False),
    ],
)
def test_collisions(answer, key, collides):
    assert answer.collides(Mistake(key, "")) is collides


def test_clash_names_the_mistakes_that_cannot_be_told_apart():
    answer = Expression("theta/n", TN)
    double, same, right = (Mistake(key, "") for key in ("2*theta", "theta + theta", "theta/n"))
    assert answer.clash([double]) is None
    assert answer.clash([double, right]) == (1, None)
    assert answer.clash([double, same]) == (0, 1)


def test_letters_follow_the_arrangement():
    answer = MultiChoice(OPTIONS, ["a", "b"]).arranged(dict(reversed(OPTIONS.items())))
    answer = from_data(json.loads(json.dumps(answer.to_data(), sort_keys=True)))
    assert (answer.typed_key, answer.typed(["d"])) == ("C, D", "A")
    credits = [answer.check(text).credit for text in ("cd", "c", "acd", "ac", "ab")]
    assert credits == [1, 0.5, 0.5, 0, 0]


def test_written_work_waits_for_a_person():
    answer = from_data(Written({"Factorize": 3, "Conclude": 1}).to_data())
    assert answer.rubric == (("Factorize", 0.75), ("Conclude", 0.25))
    result = answer.check("By the ratio criterion. " * 999)
    assert (result.verdict, result.reason, answer.typed_key) == ("undecided", "written", "")


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        ({"kind": "choice", "key": "B", "answer": "b"}, "correct"),
        ({"kind": "choice", "key": "b", "answer": "D", "options": {"choices": 3}}, "invalid"),
        ({"kind": "multi_choice", "key": "AC", "answer": "c,a"}, "correct"),
        ({"kind": "multi_choice", "key": ["A"], "answer": "b", "options": {"choices": ["x", "y"]}},
         "incorrect"),
        ({"kind": "number", "key": 0.5, "answer": 0.5}, "correct"),
        ({"kind": "number", "key": "1/", "answer": "1"}, "undecided"),
        ({"kind": "number", "key": "1", "answer": "1", "options": {"tol": 1}}, "undecided"),
        ({"kind": "essay", "key": "1", "answer": "1"}, "undecided"),
    ],
)  # fmt: skip
def test_judge_case(case, verdict):
    assert judge_case(case).verdict == verdict


def test_an_author_can_add_a_kind():
    class Word(Answer):
        kind = "test-word"
        instructions = "One word."

        def judge(self, text):
            return Result("correct" if text.lower() == self.key else "incorrect", "word")

    try:
        register_kind(Word)
        assert from_data(Word("score").to_data()).is_right("Score")
    finally:
        del KINDS["test-word"]
    Word.kind = "number"
    with pytest.raises(KeyProblem):
        register_kind(Word)


def uniform(theta, sample):
    return float(theta <= sample.min() and sample.max() <= theta + 3)


RATIO = LikelihoodRatio(uniform, np.arange(-3, 5, 0.5), values=(1, 2, 3, 4))


@pytest.mark.parametrize(
    ("answer", "good", "bad"),
    [
        (Number("1/3"), 1 / 3, 0.3333),
        (Number(0), 1e-13, 1e-6),
        (Number(10**12, integer=True), 10**12, 10**12 + 1),
        (Number("sqrt(pi)/2"), sympy.gamma(sympy.Rational(3, 2)), sympy.pi),
        (Expression("theta/n", TN), theta / n, theta / (n + 1)),
        (Expression("theta/3", TN), 0.3333333333 * theta, 0.3333 * theta),
        (Expression("lambda", {"lambda": "positive"}), lambda lam: lam, lambda lam: lam + 1e-4),
        (Statistic("S^2"), lambda X: X.var(ddof=1), lambda X: X.var()),
        (Proportional("theta^n", TN, wrt=["theta"]), lambda theta, n: n * theta**n, lambda n: n),
        (Distribution("chi2(2)"), "Exp(1/2)", "Exp(0.5001)"),
        (Distribution("N(n, 4)", TN), lambda x, n: stats.norm.cdf(x, n, 2), lambda x: 0.5),
        (Distribution("Bin(5, 1/3)"), lambda x: stats.binom.cdf(x, 5, 1 / 3), lambda x: x / 5),
        (Set({39, 40}), [40, 39], {39}),
        (Set("[1/3, 2]"), sympy.Interval(1 / 3, 2), "[0.3333, 2]"),
        (Set("X > 3", {"X": "real"}, var="X", support=range(6)), {4, 5}, {5}),
        (Matrix([["1/3", 0], [0, 1]]), np.diag([1 / 3, 1]), sympy.eye(2)),
        (MultiChoice(OPTIONS, ["a", "b"]), {"b", "a"}, ["a"]),
    ],
)
def test_confirms_is_strict(answer, good, bad):
    assert answer.confirms(good)
    assert not answer.confirms(bad)


def test_confirms_allows_a_simulations_error():
    assert Number("1/3").confirms(0.34, error=0.01)
    assert not Number("1/3").confirms(0.35, error=0.01)


def test_the_likelihood_ratio_criterion():
    assert MinimalSufficient("(min(X), max(X))").confirms(RATIO)
    assert not MinimalSufficient("max(X)").confirms(RATIO)
    assert not MinimalSufficient("sort(X)").confirms(RATIO)


def test_a_proportional_key_is_audited_where_its_constraints_allow_no_small_values():
    key = Proportional("k*(k-1)/50^k", {"k": "count"}, wrt=["k"], where=["k >= 50"])
    assert key.confirms(lambda k: 3 * k * (k - 1) / 50**k)
    assert not key.confirms(lambda k: k * k / 50**k)
