"""Model-labelled cases, in the format that `quizgen judge` reads, each with its reason code."""

import json
from pathlib import Path

import pytest
from math_core import LatexToMathML

from quizgen.checker import from_data, judge_case

CASES = [
    json.loads(line)
    for path in sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]
ALLOWED = {"not_correct": ("incorrect", "invalid"), "not_incorrect": ("correct", "invalid")}
MATHML = LatexToMathML()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    result = judge_case(case)
    assert result.reason == case["reason"], result
    if case.get("unread"):  # A known gap, which must go to review and not be marked wrong.
        assert result.verdict == "invalid"
        return
    assert result.verdict in ALLOWED.get(case["expect"], (case["expect"],)) or (
        case["expect"] == "not_incorrect" and result.is_near_miss
    ), result
    assert result.message
    if result.read_latex:
        assert "<math" in MATHML.convert_with_local_state(result.read_latex, displaystyle=False)
    if result.verdict == "correct":
        assert from_data(case).is_right(result.read_as), result


@pytest.mark.parametrize("answer", ["0.352 (fifty)", "0.352 (fifty fifty).", "44/125 [void]"])
def test_a_refused_remark_is_said_to_need_a_person(answer):
    result = judge_case({"kind": "number", "key": "0.352", "answer": answer})
    assert "words beside the answer need a person" in result.message
