"""The reading that a student may see while typing."""

import msgspec
import pytest

from quizgen.checker import (
    Choice,
    Distribution,
    Expression,
    Form,
    Matrix,
    MinimalSufficient,
    MultiChoice,
    Number,
    Preview,
    Proportional,
    Set,
    Statistic,
    Written,
    preview,
)

AB = {"a": "positive", "b": "positive"}
OPTIONS = {"right": "Biased", "wrong": "Unbiased", "other": "Neither"}
ALIKE = [
    (Number("1234", also="7"), Number("0.5", rtol=0.1, probability=True)),
    (Expression("a/b", AB, let={"q": "1-a"}), Expression("2", AB, let={"q": "7"}, where=["a>2"])),
    (Statistic("mean(X)", n=5), Statistic("max(X)", n=9)),
    (MinimalSufficient("(sum(X))"), MinimalSufficient("(min(X), max(X))")),
    (Proportional("a", AB, wrt=["a"]), Proportional("a^b", AB, wrt=["a"])),
    (Distribution("Beta(2, 3)"), Distribution("Bin(2, 0.5)")),
    (Set("{1, 2}", AB), Set("{(1, 2), (3, 4)}", AB)),
    (Set("a > 2", {"a": "real"}), Set("{1}", {"a": "real"}, support=[1, 2])),
    (Matrix("[1, 2]"), Matrix("[[1, 2], [3, 4]]", free=[(0, 1)])),
    (Choice(OPTIONS, "right"), Choice(OPTIONS, "other")),
    (MultiChoice(OPTIONS, "right, other"), MultiChoice(OPTIONS, "none")),
    (Written(["Uses Jensen."]), Written(["One.", "Two."])),
]
TEXTS = ["1,234", "a/2b", "B(2, 3)", "(1, 2)", "a=1, b=2", "a > 2", "A", "xbar", "q", "((", "0.5"]


def read(answer, text):
    return [reading.text for reading in preview(answer.form, text).readings]


@pytest.mark.parametrize(("one", "other"), ALIKE, ids=[one.kind for one, _ in ALIKE])
def test_it_is_the_same_whatever_the_key(one, other):
    assert one.form == other.form
    sent = msgspec.json.decode(msgspec.json.encode(other.form), type=Form)
    for text in TEXTS:
        assert preview(one.form, text) == preview(sent, text)
        assert preview(sent, text).reason != "checker_error"
    assert bool(read(one, one.typed_key)) == (one.kind != "written")


def test_the_ids_of_options_stay_hidden():
    assert b"right" not in msgspec.json.encode(Choice(OPTIONS, "right").form)
    assert read(Choice(OPTIONS, "right"), "unbiased") == ["B"]


def test_a_text_is_shown_as_notation_and_as_latex():
    (reading,) = preview(Expression("a", AB).form, "MSE = a²/b").readings
    assert (reading.text, reading.latex) == ("a^2/b", r"\frac{a^{2}}{b}")


def test_both_readings_are_shown():
    assert read(Expression("a", AB), "a/2b") == ["a/2*b", "a/(2*b)"]
    assert read(Number(1), "1,234") == ["1234", "1.234"]
    assert read(Number(1, integer=True), "1,234") == ["1234"]
    assert read(Distribution("t(3)"), "B(2, 3)") == ["Bin(2, 3)", "Beta(2, 3)"]


def test_what_cannot_be_read_is_named():
    form = Expression("a", AB).form
    assert preview(form, "a + z").reason == "unknown_name"
    assert "z is not used here" in preview(form, "a + z").problem
    assert preview(form, "1" * 5000).reason == "too_long"
    assert preview(form, " ") == Preview()
