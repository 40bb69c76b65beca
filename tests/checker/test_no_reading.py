"""Texts that look like answers but have no value go to review; their neighbours keep a grade."""

import pytest

from quizgen.checker import (
    Distribution,
    Expression,
    KeyProblem,
    Matrix,
    MinimalSufficient,
    Number,
    Set,
    Statistic,
)

ANSWERS = {
    "third": Number("1/3"),
    "variance": Expression("lambda/n", {"lambda": "positive", "n": "count"}),
    "region": Set("lambda > 2", {"lambda": "positive"}, var="lambda"),
    "vector": Matrix([1, 2]),
    "total": Statistic("sum(X)"),
    "series": Statistic("1 + mean(X) + mean(X)^2"),
    "least": MinimalSufficient("(min(X))"),
    "uniform": Distribution("U(theta - 1/2, theta + 1/2)", {"theta": "real"}),
    "52": Number(52),
    "pairs": Expression("n*binomial(n, 2)", {"n": "count"}),
}
CASES = {
    "correct": {
        "third": ["lambda = 1/3", "λ: 1/3", "lambda hat: 1/3", "MLE of lambda: 1/3"],
        "region": ["{lambda: lambda > 2}", "R = {lambda : lambda > 2}"],
        "total": [r"\sum_{i=0}^{n-1} x_{i+1}"],
        "series": [r"\sum_{i=0}^{2} \bar{x}^i"],
        "52": [r"13\binom43", r"13\dbinom 4 3", r"\binom{13}1\binom4{3}", "13 binom(4,3)"],
        "pairs": [r"n\binom n2", r"n \binom n 2"],
    },
    "invalid": {
        "third": [
            *("lambda: 1/3", "lambda x=1: 1/3", "f = lambda x, y: 1/3"),
            *("def f(x): 1/3", "import os; x = 1/3"),
        ],
        "variance": ["lambda n: lambda/n", "Answer: lambda n: λ/n"],
        "region": ["lambda t: (2, oo)"],
        "vector": ["lambda n: [1, 2]"],
        "total": [r"\sum_{i=0}^{n-1} x_i", r"\sum_{i=0}^n x_{(i)}", "x_0 + ... + x_{n-1}"],
        "least": [r"\min_{0 \le i \le n-1} x_i", "min(x_0, ..., x_{n-1})"],
        "uniform": [
            *("U(theta+1/2, theta-1/2)", "U(theta, theta)", "lambda: U(theta-1/2, theta+1/2)"),
            *("N(theta, -theta^2)", "N(0, log(-1-theta^2))", "N(theta/0, 1)", "Bin(5, 2+theta^2)"),
        ],
    },
    "incorrect": {
        "total": [r"\sum_{i=1}^{n-1} x_i"],
        "uniform": ["U(0, theta)", "N(0, theta - 10^6)", "U(10^6, theta)", "Bernoulli(theta)"],
        "52": [r"13\binom42"],
    },
}


@pytest.mark.parametrize(
    ("verdict", "name", "text"),
    [(v, name, text) for v, table in CASES.items() for name in table for text in table[name]],
)
def test_verdict(verdict, name, text):
    result = ANSWERS[name].check(text)
    assert result.verdict == verdict, result


def test_a_key_that_is_never_a_law_is_refused():
    with pytest.raises(KeyProblem, match="lower end"):
        Distribution("U(theta + 1, theta)", {"theta": "real"})
