"""A metric unit that is given by its symbol may be spelt out."""

import pytest

from quizgen.checker import Number


@pytest.mark.parametrize(
    ("unit", "text", "verdict"),
    [
        ("g", "3.37 g", "correct"),
        ("g", "3.37 grams", "correct"),
        ("cm", "3.37 centimetres", "correct"),
        ("g", "3.37 kilograms", "invalid"),
        ("cm", "3.37 meters", "invalid"),
    ],
)
def test_a_symbol_may_be_spelt_out(unit, text, verdict):
    assert Number("3.368", unit=unit).check(text).verdict == verdict
