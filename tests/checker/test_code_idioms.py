"""What R and Python users type is read as they mean it or goes to review; it never scores zero."""

import pytest

from quizgen.checker import Expression, MinimalSufficient, Number, Statistic

ANSWERS = {
    "largest": Statistic("max(X)"),
    "smallest": Statistic("min(X)"),
    "second largest": Statistic("X_(n-1)"),
    "last": Statistic("X_n"),
    "total": Statistic("sum(X)"),
    "gains": Statistic("sum(X*indicator(X > 0))"),
    "positives": Statistic("sum(indicator(X > 0))"),
    "ends": MinimalSufficient("(min(X), max(X))"),
    "x": Expression("x", {"x": "real"}),
    "half": Expression("ceil(n/2)", {"n": "count"}),
    "share": Expression("n/20", {"n": "count"}),
    "720": Number(720),
}
CASES = {
    "correct": {
        "largest": ["np.sort(x)[n-1]", "sort(x)[n]", "sorted(x)[len(x)-1]", "range(x)[2]"],
        "smallest": ["np.sort(x)[0]", "sort(x)[1]", "np.sort(x)[-n]", "range(x)[1]"],
        "second largest": ["np.sort(x)[-2]", "np.sort(x)[n-2]", "sort(x)[n-1]"],
        "last": ["x[-1]", "x[len(x)-1]", "x[n]"],
        "total": ["Sum(x[i], (i, 1, n))", "np.sum(x[i])"],
        "gains": ["sum(x[x > 0])", "x[x > 0].sum()"],
        "positives": ["len(x[x > 0])", "np.count_nonzero(x > 0)"],
        "ends": ["(np.sort(x)[0], np.sort(x)[n-1])"],
        "x": ["cbrt(x^3)"],
        "half": ["-(-n//2)", "n//2 + n % 2", "n%/%2 + n%%2", "n - 2*n // 4"],
        "share": ["5% n", "5%*n"],
        "720": ["prod(1:6)", "prod(6:1)"],
    },
    "invalid": {
        "largest": ["sort(x)[n-1]", "np.sort(x)[n]"],
        "smallest": ["np.sort(x)[1]"],
        "last": ["x[n-1]"],
        "total": ["Sum(x[i], (i, 0, n-1))", "sum(x[-1]) + x[1]"],
        "positives": ["len(set(x))", "length(x[-1])"],
        "ends": ["range(x)", "range(X_1, ..., X_n)"],
        "x": ["(x^3)^(1/3)", r"\sqrt[5]{x^5}", "pow(x^3, 1/3)", "x^(1/3)*x^(2/3)"],
        "720": ["prod(1:7-1)"],
    },
    "incorrect": {
        "largest": ["np.sort(x)[-2]", "range(x)[1]", "x[-1]"],
        "gains": ["sum(x[x > 1])"],
        "positives": ["length(x > 0)"],
        "ends": ["np.ptp(x)", "(x[0], x[-1])"],
        "x": ["(x^2)^(1/2)", "x^(1/3)"],
        "half": ["n - 2*n %/% 4"],
        "720": ["sum(1:6)"],
    },
}


@pytest.mark.parametrize(
    ("verdict", "name", "text"),
    [(v, name, text) for v, table in CASES.items() for name in table for text in table[name]],
)
def test_idiom(verdict, name, text):
    result = ANSWERS[name].check(text)
    assert result.verdict == verdict, result
