"""Mistakes, follow-through and audits of intervals and tables. Their spellings are in `cases`."""

import json

import pytest

from quizgen.checker import (
    Blank,
    FollowThrough,
    Interval,
    KeyProblem,
    Mistake,
    Number,
    Set,
    Table,
    from_data,
    preview,
)

CI = Interval("50 ± 2.064*2")
ANOVA = Table(
    [
        ["Source", "df", "SS", "MS", "F"],
        ["Between", Blank(2), 30, Blank("30/A"), Blank("B/MSE", name="F")],
        ["Within", 12, 40.0, Blank("40/12", name="MSE"), None],
    ]
)


@pytest.mark.parametrize("answer", [CI, ANOVA, Interval((1 / 3, float("inf")))], ids=repr)
def test_an_answer_survives_as_data_and_accepts_its_key(answer):
    again = from_data(json.loads(json.dumps(answer.to_data())))
    assert again == answer
    assert again.is_right(answer.typed_key)


def test_z_for_t_is_a_mistake_and_not_rounding():
    slip = Mistake("50 ± 1.96*2", "Use t.", credit=0.5)
    assert not CI.collides(slip)
    assert CI.check("(46.08, 53.92)", [slip]).credit == 0.5
    assert CI.collides(Mistake((45.87, 54.13), "The same."))


def test_follow_through_to_and_from_an_interval():
    to = FollowThrough("50 ± 2.064*se", bind={"se": "se"})
    assert to.agrees(CI, {"se": Number(2)})
    assert to.check(CI, "43.81 to 56.19", {"se": (Number(2), "3")}).reason == "follow_through"
    assert to.check(CI, "(43, 57.5)", {"se": (Number(2), "3")}) is None
    width = FollowThrough("b - a", bind={"a": "ci[0]", "b": "ci[1]"})
    assert width.agrees(Number("8.256"), {"ci": CI})
    assert width.check(Number("8.256"), "12", {"ci": (CI, "50 ± 6")}).credit == 1


def test_audits_of_an_interval():
    assert CI.confirms((45.872, 54.128)) and not CI.confirms((45.872, 54.13))
    assert CI.confirms((45.9, 54.1), error=0.05)
    pivot = Interval("(max(X), max(X)*20^(1/n))", {"X": "sample:positive"})
    assert pivot.confirms(lambda X, n: (X.max(), X.max() / 0.05 ** (1 / n)))
    assert not pivot.confirms(lambda X, n: (X.max(), X.max() / 0.95 ** (1 / n)))
    with pytest.raises(KeyProblem, match="lower end first"):
        Interval((2, 1))


def test_a_table_gives_credit_by_cell_and_follows_its_own_cells():
    assert ANOVA.check("A = 2, B = 15").credit == 0.5
    result = ANOVA.check("A = 3, B = 10, F = 3, MSE = 10/3")
    assert (result.credit, result.message) == (
        0.75,
        "You have credit for 3 of 4 blanks. Work out A again.",
    )
    assert ANOVA.check("A = 0, B = 0, F = 0, MSE = 0").credit == 0


def test_a_mistake_in_a_table_earns_a_share_of_its_own_cells():
    slips = [Mistake({"A": 3}, "One less.", credit=0.5), Mistake({"F": "MSE/B"}, "Turn it over.")]
    assert ANOVA.clash(slips) is None
    assert ANOVA.collides(Mistake({"B": "15.001"}, "The same."))
    result = ANOVA.check("3, 10, 3, 10/3", slips)
    assert (result.mistake, result.credit) == (slips[0], 0.875)
    assert [ANOVA.check(ANOVA.typed(slip.key), slips).mistake for slip in slips] == slips


def test_follow_through_to_and_from_a_table():
    to = FollowThrough({"MSE": "sse/12"}, bind={"sse": "sse"})
    assert to.agrees(ANOVA, {"sse": Number(40)}) and not to.agrees(ANOVA, {"sse": Number(41)})
    earlier = {"sse": (Number(40), "60")}
    assert to.check(ANOVA, "2, 15, 3, 5", earlier).verdict == "correct"
    assert to.check(ANOVA, "2, 15, 8, 5", earlier).credit == 0.75
    root = FollowThrough("sqrt(v)", bind={"v": "anova[MSE]"})
    assert root.agrees(Number("sqrt(10/3)"), {"anova": ANOVA})
    assert root.check(Number("sqrt(10/3)"), "3", {"anova": (ANOVA, "MSE = 9")}).credit == 1
    assert root.check(Number("sqrt(10/3)"), "3", {"anova": (ANOVA, "A = 9")}) is None


def test_audits_of_a_table():
    assert ANOVA.confirms([2, 15, 4.5, 10 / 3])
    assert not ANOVA.confirms({"A": 2, "B": 15, "F": 4.501, "MSE": 10 / 3})
    with pytest.raises(KeyProblem, match="must give"):
        ANOVA.confirms({"A": 2})


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["x"], [1]], "1 to 60 blanks"),
        ([["x", "y"], [Blank(1)]], "same length"),
        ([["x", "y"], [Blank("B"), Blank("A")]], "circle"),
        ([["x", "y"], [Blank(1, "a"), Blank(2, "A")]], "name of its own"),
    ],
)
def test_a_table_that_cannot_be_used(rows, words):
    with pytest.raises(KeyProblem, match=words):
        Table(rows)


def test_a_table_is_previewed_without_its_keys():
    assert "30/A" not in repr(ANOVA.form)
    assert [read.text for read in preview(ANOVA.form, "mse: 1/2, a: 7").readings] == [
        "A = 7; MSE = 1/2"
    ]


def test_a_set_of_sets_from_python():
    answer = Set({frozenset({1, 2}), frozenset({3})})
    slip = Mistake([{1}, {2, 3}], "Not that split.")
    assert answer.is_right("{{3}, {2, 1}}")
    assert answer.check("{{1}, {3, 2}}", [slip]).mistake == slip


def test_a_named_mistake_of_0_is_not_rounding():
    slip = Mistake(0, "It can happen.")
    assert Number("0.3").check("0", [slip]).mistake == slip
