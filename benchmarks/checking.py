"""Speed and accuracy of the checker, beside SymPy and math-verify on the same answers.

Every answer is timed once, in CPU time, with the checker's caches emptied before it, so that
reading the key counts too. Only the points drawn from a domain are kept. The peers are optional:
`pip install math-verify`. Cases that test limits are left out of the comparison, since a peer may
never return from them. All three judges work in one thread, and only its time counts: BLAS's idle
threads spin for a while after NumPy is imported.
"""

import json
import logging
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from quizgen.checker import Number, judge_case, memory

Case = dict[str, Any]
Judge = Callable[[Case], bool]

CORPUS = Path(__file__).parents[1] / "tests" / "checker" / "cases" / "corpus.jsonl"
# Judged once, untimed, so that no judge pays for its imports.
WARM_UP = {"kind": "expression", "key": "Gamma(w/3)", "answer": "w + pi", "vars": {"w": "unit"}}
REFUSED = {
    "9^9^9^9": "9^9^9^9",
    "factorial(10^9)": "factorial(10^9)",
    "2,000 brackets": "(" * 2000,
    "a megabyte": "1+" * 500_000,
}


def quizgen(case: Case) -> bool:
    return judge_case(case).verdict == "correct"


def sympy_simplify(case: Case) -> bool:
    import sympy
    from sympy.parsing import sympy_parser as parser

    rules = (*parser.standard_transformations, parser.convert_xor, parser.implicit_multiplication)
    names: dict[str, Any] = {"Gamma": sympy.gamma, "e": sympy.E}
    for name, domain in case.get("vars", {}).items():
        assumptions = {"real": True} if domain == "real" else {"positive": True}
        names[name.replace("lambda", "lamda")] = sympy.Symbol(name, **assumptions)
    # parse_expr evaluates its text; these are the project's own cases, never a student's.
    key, answer = (
        parser.parse_expr(case[side].replace("lambda", "lamda"), dict(names), rules)
        for side in ("key", "answer")
    )
    if case["kind"] == "number" and answer.has(sympy.Float):
        return bool(abs(answer - key) <= abs(key) / 1000)
    return bool(sympy.simplify(key - answer) == 0)


def math_verify(case: Case) -> bool:
    from math_verify import parse, verify  # type: ignore[import-untyped]

    key, answer = (parse(f"${case[side].strip('$')}$") for side in ("key", "answer"))
    return bool(verify(key, answer))


def measure(judge: Judge, cases: Iterable[Case]) -> tuple[list[float], float]:
    """Milliseconds for each case, and the share that were rightly accepted or refused."""
    judge(WARM_UP)
    times, right = [], 0
    for case in cases:
        memory.forget()
        start = time.thread_time()
        try:
            accepted = judge(case)
        except Exception:  # a peer that cannot read an answer refuses it
            accepted = False
        times.append((time.thread_time() - start) * 1000)
        right += accepted == (case["expect"] == "correct")
    return times, right / len(times)


def main() -> None:
    lines = CORPUS.read_text(encoding="utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if "limit" not in case["tags"]]
    shared = [case for case in cases if case["kind"] in ("number", "expression")]
    judges: dict[str, Judge] = {"quizgen": quizgen, "SymPy parse_expr + simplify": sympy_simplify}
    if find_spec("math_verify"):
        judges["math-verify"] = math_verify
    else:
        print("math-verify is not installed, and is left out.", file=sys.stderr)
    logging.disable(logging.ERROR)
    warnings.simplefilter("ignore")

    print(f"{len(shared)} numbers and expressions: mean ms, median ms, right, times quizgen's mean")
    means = {}
    for name, judge in judges.items():
        times, share = measure(judge, shared)
        means[name] = statistics.mean(times)
        figures = f"{means[name]:8.3f} {statistics.median(times):8.3f} {share:6.0%}"
        print(f"  {name:28} {figures} {means[name] / means['quizgen']:6.0f}x")

    print("quizgen by kind: cases, median ms, slowest ms")
    for kind in sorted({case["kind"] for case in cases}):
        times, _ = measure(quizgen, (case for case in cases if case["kind"] == kind))
        print(f"  {kind:28} {len(times):4} {statistics.median(times):8.3f} {max(times):8.1f}")

    print("Refusals: ms")
    for name, text in REFUSED.items():
        start = time.thread_time()
        reason = Number(1).check(text).reason
        print(f"  {name:28} {(time.thread_time() - start) * 1000:8.3f}  {reason}")


if __name__ == "__main__":
    main()
