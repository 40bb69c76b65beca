import json

import pytest

from quizgen.checker import (
    Choice,
    Distribution,
    Expression,
    FollowThrough,
    KeyProblem,
    Matrix,
    Number,
    Set,
    Statistic,
)

TN = {"theta": "positive", "n": "count"}
VARIANCE, ERROR = Number(9), Number(3)
ROOT = FollowThrough("sqrt(v)", bind={"v": "variance"}, credit=0.5)


def test_right_work_on_a_wrong_answer_earns_the_rules_credit():
    rule = FollowThrough.from_data(ROOT.to_data())
    result = rule.check(ERROR, "2.83", {"variance": (VARIANCE, "Var = 8")})
    assert (result.verdict, result.reason, result.credit) == ("correct", "follow_through", 0.5)
    assert rule.check(ERROR, "2.5", {"variance": (VARIANCE, "8")}) is None


@pytest.mark.parametrize(
    ("earlier", "text"),
    [("", "0"), ("four", "2"), ("0", "0"), ("1", "1"), ("-4", "2"), ("4,000", "2"), ("oo", "oo")],
)
def test_a_blank_unreadable_or_trivial_answer_earns_nothing(earlier, text):
    assert ROOT.check(ERROR, text, {"variance": (VARIANCE, earlier)}) is None


def test_formulas_follow_through_but_a_number_for_a_formula_does_not():
    information, bound = Expression("1/theta^2", TN), Expression("theta^2/n", TN)
    rule = FollowThrough("1/(n*I)", bind={"I": "information"})
    assert rule.agrees(bound, {"information": information})
    assert rule.check(bound, "theta/n", {"information": (information, "1/theta")})
    assert rule.check(bound, "1/(2n)", {"information": (information, "2")}) is None


def test_a_choice_follows_the_students_own_cutoff():
    decision = Choice({"reject": "Reject", "keep": "Keep"}, "reject")
    rule = FollowThrough({"reject": "3 >= c", "keep": "3 < c"}, bind={"c": "cutoff"})
    assert rule.agrees(decision, {"cutoff": Number(2.353)})
    assert not rule.agrees(decision, {"cutoff": Number(3.182)})
    assert rule.check(decision, "B", {"cutoff": (Number(2.353), "3.182")})
    assert rule.check(decision, "B", {"cutoff": (Number(2.353), "1.645")}) is None


@pytest.mark.parametrize(
    ("key", "typed"),
    [
        (Matrix([2, 4]), "(3, 4)"),
        (Distribution("Gamma(2, 4)"), "Gamma(3, scale=1/4)"),
        (Set("[2, 4]"), "[3, 4]"),
    ],
)
def test_a_name_can_stand_for_one_value_of_a_part(key, typed):
    rule = FollowThrough("a/b", bind={"a": "first[0]", "b": "first[1]"})
    assert rule.parts == ("first",)
    assert rule.agrees(Number("1/2"), {"first": key})
    assert rule.check(Number("1/2"), "0.75", {"first": (key, typed)})


def test_one_zero_among_the_entries_of_a_part_is_not_trivial():
    rule, key = FollowThrough("a + b", bind={"a": "first[0]", "b": "first[1]"}), Matrix([2, 4])
    assert rule.check(Number(6), "5", {"first": (key, "(5, 0)")})
    assert rule.check(Number(6), "0", {"first": (key, "(0, 0)")}) is None


def test_an_impossible_earlier_answer_earns_nothing():
    rule = FollowThrough.from_data(FollowThrough("v/3", {"v": "first"}, where=["v > 0"]).to_data())
    assert rule.check(ERROR, "2", {"first": (VARIANCE, "6")})
    assert rule.check(ERROR, "-2", {"first": (VARIANCE, "-6")}) is None
    assert not rule.agrees(Number(-3), {"first": Number(-9)})
    chance = Number("3/4", probability=True)
    assert rule.check(Number("1/4"), "2/3", {"first": (chance, "2")}) is None
    assert rule.check(chance, "2", {"first": (Number("9/4"), "6")}) is None


def test_an_earlier_answer_that_leads_to_itself_or_to_zero_earns_nothing():
    earlier = {"variance": (VARIANCE, "-1")}
    assert FollowThrough("1/v", {"v": "variance"}).check(ERROR, "-1", earlier) is None
    assert FollowThrough("v/3 if v > 0", {"v": "variance"}).check(ERROR, "0", earlier) is None
    assert FollowThrough("v", {"v": "variance"}).check(VARIANCE, "-1", earlier)


def test_other_kinds_can_follow():
    earlier = {"variance": (VARIANCE, "8")}
    for answer, key, text in [
        (Distribution("N(0, 9)"), "N(0, v)", "N(0, 8)"),
        (Matrix([[9, 0], [0, 1]]), [["v", 0], [0, 1]], "diag(8, 1)"),
        (Set({9, 10}), {"v", "v + 1"}, "8 or 9"),
    ]:
        rule = FollowThrough(key, bind={"v": "variance"})
        assert rule.agrees(answer, {"variance": VARIANCE})
        assert rule.check(answer, text, earlier)


def test_a_rule_that_cannot_be_read_is_the_authors_problem():
    with pytest.raises(KeyProblem, match="w is not used"):
        FollowThrough("sqrt(w)", bind={"v": "variance"}).agrees(ERROR, {"variance": VARIANCE})


def test_a_formula_follows_through_to_its_value():
    power, miss = (
        Expression("q^3", {"p": "unit"}, let={"q": "1-p"}),
        Number("98/125", probability=True),
    )
    rule = FollowThrough("1 - b", {"b": "power"}, at={"p": "2/5"})
    assert rule == FollowThrough.from_data(json.loads(json.dumps(rule.to_data())))
    assert rule.agrees(miss, {"power": power})
    assert not rule.agrees(Number("0.936"), {"power": power})
    assert rule.check(miss, "16/25", {"power": (power, "q^2")})
    assert rule.check(miss, "0.7", {"power": (power, "q^2")}) is None
    for earlier, text in [
        ("0.3", "0.7"),
        ("p", "0.6"),
        ("5p - 2", "1"),
        ("5p", "-1"),
        ("1/(5p-2)", "1"),
    ]:
        assert rule.check(miss, text, {"power": (power, earlier)}) is None, earlier


def test_a_statistic_follows_through_to_its_value_on_the_data():
    estimator, value = Statistic("2*mean(X)"), Number("34/3")
    rule = FollowThrough.from_data(
        FollowThrough("t", {"t": "first"}, at={"X": (3, 9, 5)}).to_data()
    )
    assert rule.agrees(value, {"first": estimator})
    for earlier, text in [
        ("Xbar", "17/3"),
        ("(n+1)/n*X_(n)", "12"),
        ("S", "3.06"),
        ("S^2", "28/3"),
    ]:
        assert rule.check(value, text, {"first": (estimator, earlier)}), earlier
    assert rule.check(value, "3", {"first": (estimator, "X_1")}) is None
    with pytest.raises(KeyProblem, match="no value for X"):
        FollowThrough("t", {"t": "first"}, at={"p": 1}).agrees(value, {"first": estimator})


def test_following_through_does_not_lift_a_demand_on_form():
    error = Number(3, without=["sqrt"])
    assert ROOT.check(error, "sqrt(9)", {"variance": (VARIANCE, "9")}) is None
    assert ROOT.check(error, "sqrt(16)", {"variance": (VARIANCE, "16")}) is None
    assert ROOT.check(error, "4", {"variance": (VARIANCE, "16")})
