"""A proof or an explanation, which a person marks on a rubric."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Self

from quizgen.checker.answer import Answer
from quizgen.checker.errors import KeyProblem
from quizgen.checker.result import Result


class Written(Answer):
    kind = "written"
    longest = math.inf

    def __init__(self, rubric: Iterable[str] | Mapping[str, float]) -> None:
        steps = [rubric] if isinstance(rubric, str) else list(rubric)
        weights = [float(rubric[step]) if isinstance(rubric, Mapping) else 1.0 for step in steps]
        if not steps or not all(isinstance(step, str) and step.strip() for step in steps):
            raise KeyProblem("A written answer needs a rubric of one or more steps.")
        if len(set(steps)) < len(steps) or not all(0 < weight < math.inf for weight in weights):
            raise KeyProblem("The steps of a rubric must differ, and each weigh more than 0.")
        pairs = list(zip(steps, weights, strict=True))
        self.rubric = tuple((step, weight / sum(weights)) for step, weight in pairs)
        super().__init__("", rubric=[list(pair) for pair in pairs])

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        steps = (data.get("options") or {}).get("rubric") or [data.get("key") or "A full answer."]
        if isinstance(steps, Mapping) or isinstance(steps[0], str):
            return cls(steps)
        return cls(dict(steps))

    def judge(self, text: str) -> Result:
        return Result("undecided", "written", "A person will mark this answer.")

    @property
    def shown_key(self) -> str:
        return " ".join(f"({count}) {step}" for count, (step, _) in enumerate(self.rubric, 1))

    @property
    def instructions(self) -> str:
        return "Write your reasoning; a person will mark it."
