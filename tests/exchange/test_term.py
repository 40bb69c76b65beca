import random
from itertools import combinations

import pytest

from quizgen.exchange.gradebooks.term import QuizShare, best, mean


def test_dropping_agrees_with_trying_every_choice():
    rng = random.Random(1)
    for _ in range(300):
        size, drop = rng.randint(1, 7), rng.randint(0, 4)
        results = [
            QuizShare(str(n), rng.randint(0, 5) / 5, rng.choice([1, 2, 9])) for n in range(size)
        ]
        left = max(size - drop, 1)
        kept = best(results, drop)
        assert len(kept) == left
        assert mean(kept) == pytest.approx(max(map(mean, combinations(results, left))))


def test_a_kept_quiz_is_never_dropped():
    results = [QuizShare("final", 0.1, 5), QuizShare("a", 0.5, 1), QuizShare("b", 0.9, 1)]
    assert [each.quiz for each in best(results, 1, {"final"})] == ["final", "b"]
    assert [each.quiz for each in best(results, 5, {"final"})] == ["final"]
