"""Samples follow their distributions, and a seed gives the same ones for good."""

import numpy as np
import pytest
from scipy import stats

from quizgen import Rng

LAWS = [
    ("uniform", {"low": 2, "high": 5}, stats.uniform(2, 3)),
    ("normal", {"mean": 3, "sd": 2}, stats.norm(3, 2)),
    ("lognormal", {"meanlog": 1, "sdlog": 0.5}, stats.lognorm(0.5, scale=np.e)),
    ("exponential", {"rate": 4}, stats.expon(scale=0.25)),
    ("gamma", {"shape": 0.4, "scale": 3}, stats.gamma(0.4, scale=3)),
    ("gamma", {"shape": 7, "rate": 2}, stats.gamma(7, scale=0.5)),
    ("weibull", {"shape": 2, "scale": 3}, stats.weibull_min(2, scale=3)),
    ("beta", {"a": 2, "b": 5}, stats.beta(2, 5)),
    ("chisquare", {"df": 3}, stats.chi2(3)),
    ("t", {"df": 4}, stats.t(4)),
    ("bernoulli", {"chance": 0.3}, stats.bernoulli(0.3)),
    ("binomial", {"trials": 12, "chance": 0.9}, stats.binom(12, 0.9)),
    ("binomial", {"trials": 100_000, "chance": 0.5}, stats.binom(100_000, 0.5)),
    ("binomial", {"trials": 40, "chance": 1 - 1e-9}, stats.binom(40, 1 - 1e-9)),
    ("geometric", {"chance": 0.2}, stats.geom(0.2)),
    ("poisson", {"mean": 0.7}, stats.poisson(0.7)),
    ("poisson", {"mean": 5000}, stats.poisson(5000)),
    ("integer", {"low": 1, "high": 6}, stats.randint(1, 7)),
    ("choice", {"values": [0, 1], "weights": [1, 3]}, stats.bernoulli(0.75)),
]


@pytest.mark.parametrize(("method", "parameters", "law"), LAWS)
def test_a_sample_follows_its_law(method, parameters, law):
    sample = np.sort(getattr(Rng(1), method)(**parameters, size=10_000))
    below = np.searchsorted(sample, sample[::50], side="right") / len(sample)
    assert np.abs(below - law.cdf(sample[::50])).max() < 0.02


def test_a_seed_keeps_its_numbers():
    rng = Rng(7)
    drawn = [rng.normal(), rng.gamma(2, rate=1), *rng.poisson(9, 2), rng.binomial(20, 0.5)]
    assert drawn == pytest.approx([-0.457007674, 0.6572821194, 5.0, 9.0, 13.0], rel=1e-9)


def test_a_parameter_may_be_an_array():
    assert Rng(1).normal(np.array([0, 1000]), 1).round(-2).tolist() == [0, 1000]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda rng: rng.normal(size=10**9), "at most 10,000 rows"),
        (lambda rng: rng.exponential(2), "rate="),
        (lambda rng: rng.normal(0, -1), "`sd` must be above 0"),
        (lambda rng: rng.bernoulli(30), "between 0 and 1"),
    ],
)
def test_a_slip_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call(Rng(1))
