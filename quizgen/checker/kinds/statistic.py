"""A formula in a sample that equals the key for every sample of every size."""

from collections.abc import Mapping
from typing import Any

from quizgen.checker.kinds.expression import Expression

ONE_SAMPLE = {"X": "sample:real"}


class Statistic(Expression):
    kind = "statistic"

    def __init__(self, key: Any, vars: Mapping[str, str] | None = None, **options: Any) -> None:
        super().__init__(key, vars or ONE_SAMPLE, **options)
