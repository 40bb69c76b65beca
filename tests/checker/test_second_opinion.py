"""SymPy's part in a verdict: when it is asked, and that its work is bounded."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from quizgen.checker import Expression, limits, memory

Z = Expression("z", {"z": "real"})
ORDINARY = """
import sys
from quizgen.checker import *
assert Expression("1/(1+exp(-z))", {"z": "real"}).is_right("1 - exp(-z)/(1+exp(-z))")
assert Expression("1-exp(-40*t)", {"t": "positive"}).is_right("(exp(40t)-1)/exp(40t)")
assert Number("1-0.5^200").is_right("1-2^-200")
assert not Statistic("mean(X)").is_right("max(X)")
assert "sympy" not in sys.modules
"""


@pytest.fixture(autouse=True)
def _afresh():
    memory.forget()
    yield
    memory.forget()


def test_ordinary_answers_do_not_import_sympy():
    subprocess.run([sys.executable, "-c", ORDINARY], check=True)


def test_what_is_not_settled_within_the_bound_goes_to_review_in_any_thread(monkeypatch):
    monkeypatch.setattr(limits, "SYMBOLIC_STEPS", 200)
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(Z.check, ["atanh(tanh(z))", "z + exp(-10^9*(z-3)^2)"]))
    assert [result.reason for result in results] == ["unsure", "unsure"]


def test_the_count_leaves_a_debugger_in_place():
    def debugger(frame, event, arg):
        return None

    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        assert Z.is_right("atanh(tanh(z))")
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(before)


@pytest.mark.parametrize(
    "text", ["2^((99+z)^9)", "(((2*z)^99)^99)^(10^20)", "exp(10^30*log(2))", "9^9^9^9", "(10^9)!"]
)
def test_no_huge_number_is_ever_worked_out(text):
    assert Z.check(f"z + {text}").verdict != "correct"
