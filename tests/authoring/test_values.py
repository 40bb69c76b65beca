import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.authoring.parameters import from_json, substitute, to_json
from quizgen.authoring.rng import Rng

leaves = st.one_of(
    st.integers(), st.fractions(), st.booleans(), st.text(), st.sampled_from(["4/5", "'4/5", "'"])
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.recursive(leaves, lambda inner: st.lists(inner, max_size=4).map(tuple)))
def test_parameters_survive_json_with_their_types(value):
    assert repr(from_json(json.loads(json.dumps(to_json(value))))) == repr(value)


def test_a_fraction_is_text_and_a_function_is_refused():
    assert to_json((Fraction(4, 5), 3)) == ["4/5", 3]
    with pytest.raises(TypeError, match="A draw holds"):
        to_json(len)


def test_substitution_takes_whole_names_only():
    values = {"n": -2, "p": Fraction(1, 5), "e": 7}
    assert substitute("2n^2*exp(p) + <<n>> + 1e-3", values) == "2(-2)^2*exp((1/5)) + (-2) + 1e-3"


def test_a_seed_always_gives_the_same_numbers():
    rng = Rng(1)
    assert (rng.integer(1, 100), rng.decimal(0, 1, 0.05)) == (14, Fraction(17, 20))
    assert rng.shuffled("abcd") == ("d", "a", "b", "c")


def test_draws_cover_their_ranges_and_no_more():
    rng = Rng(2)
    assert set(rng.integers(-1, 1, 100)) == {-1, 0, 1}
    assert {rng.decimal(0.2, 0.4) * 10 for _ in range(100)} == {2, 3, 4}
    for _ in range(50):
        pmf = rng.pmf(4, 10)
        assert sum(pmf) == 1
        assert min(pmf) > 0
