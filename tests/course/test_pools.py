"""Pools, cases dealt across the class, and scaled points."""

import random
from collections import Counter

import pytest

import quizgen
from quizgen import QuizgenError
from quizgen.course.quizzes import points, pools
from quizgen.grading.marks.scores import read_score
from tests.courses import EXERCISE, QUIZ, ROSTER

CASES = (
    EXERCISE.replace("cls, rng):", 'cls, rng, case: Literal["low", "mid", "high"] = "low"):')
    .replace("from quizgen", "from typing import Literal\nfrom quizgen")
    .replace("rng.integer(11, 99)", "rng.integer(11, 99) + 100 * (case == 'high')")
)
UNEQUAL = "[[problem]]\nfrom = ['own/sums', {id = 'own/cases', parts = ['sum']}]\n"


@pytest.fixture
def hall(room):
    room.write("roster.csv", "id,name\n" + "".join(f"s{n},N{n}\n" for n in range(30)))
    room.write("problem_bank/own/cases.py", CASES)
    return room


def dealt(room):
    return Counter(
        tuple((v.problem, v.case, *(part.name for part in v.items)) for v in paper.variants)
        for paper in room.course.records.papers("q").values()
    )


def test_entries_choose_parts_and_cases(hall):
    entries = "'own/sums', {id = 'own/cases', case = 'high', parts = ['larger']}"
    hall.write("quizzes/q.toml", f"[[problem]]\nparts = ['sum']\nfrom = [{entries}]\n")
    hall.build()
    assert set(dealt(hall)) == {(("own/sums", "", "sum"),), (("own/cases", "high", "larger"),)}


def test_two_entries_of_one_exercise_keep_their_own_marks(hall):
    entries = "{id = 'own/sums', parts = ['sum']}, {id = 'own/sums', parts = ['larger']}"
    hall.write("quizzes/q.toml", f"[[problem]]\npick = 2\nfrom = [{entries}]\n")
    hall.build()
    paper = hall.paper("s1")
    assert len({variant.slot for variant in paper.variants}) == 2
    assert hall.hand_in("s1", hall.keys("s1")).score == 2
    assert quizgen.amend(hall.course, "q") == []
    assert hall.paper("s1") == paper


def test_cases_are_dealt_evenly_and_outlive_an_amendment(hall):
    hall.write("quizzes/q.toml", "[[problem]]\nid = 'own/cases'\ncase = ['low', 'mid', 'high']\n")
    hall.build()
    before = dealt(hall)
    assert sorted(before.values()) == [10, 10, 10]
    hall.edit("problem_bank/own/cases.py", "Double it", "Twice that")
    quizgen.amend(hall.course, "q")
    assert dealt(hall) == before


@pytest.mark.parametrize("command", ["build", "check", "preview"])
def test_an_unequal_pool_is_refused_with_a_mend(hall, command):
    hall.write("quizzes/q.toml", UNEQUAL)
    result = hall.run(command, "q")
    assert result.status == 1
    assert "own/sums: 4 points in sum, double, larger" in result.err
    mend = '{ id = "own/sums", parts = ["sum"] }'
    assert mend in result.err
    hall.edit("quizzes/q.toml", "'own/sums'", mend)
    assert hall.build().drawn == 30


def test_an_unequal_pool_that_is_built_carries_on(hall, monkeypatch):
    hall.write("quizzes/q.toml", UNEQUAL)
    with monkeypatch.context() as earlier:
        earlier.setattr(pools, "_require_equal", lambda *_: None)
        hall.build()
    hall.edit("roster.csv", "id,name\n", "id,name\nlate,Di Late\n")
    assert hall.build().drawn == 1
    assert hall.paper("late").points == 4
    assert quizgen.amend(hall.course, "q") == []
    assert hall.run("check", "q", "--draws", "2").status == 0


@pytest.mark.parametrize(
    ("weights", "total", "written"),
    [
        ([1, 1, 1], 5, [1.75, 1.75, 1.5]),
        ([1, 1, 1], 2, [0.7, 0.7, 0.6]),
        ([1, 1, 1], 10, [3.5, 3.5, 3]),
        ([1, 2, 1], 5, [1.25, 2.5, 1.25]),
        ([1, 1, 1], 100, [34, 33, 33]),
    ],
)
def test_scaled_points_are_round(weights, total, written):
    assert points.rounded([total * each / sum(weights) for each in weights]) == written


def test_round_points_add_up_and_keep_their_order():
    rng = random.Random(1)
    for _ in range(500):
        weights = sorted(rng.choice([0.5, 1, 2, 3]) for _ in range(rng.randint(1, 13)))
        total = rng.randint(2, 60) / 2
        found = points.rounded([total * each / sum(weights) for each in weights])
        assert sum(found) == pytest.approx(total)
        assert all(0 < each == round(each, 2) for each in found)
        assert found[0] <= found[-1] or weights[0] == weights[-1]


def test_points_issued_as_thirds_stay_for_the_whole_class(room, monkeypatch):
    room.write("quizzes/q.toml", QUIZ + "parts = ['sum', 'double']\npoints = 5\n")
    with monkeypatch.context() as earlier:
        earlier.setattr(points, "rounded", list)
        room.build()
    room.edit("problem_bank/own/sums.py", "Double it", "Twice that")
    quizgen.amend(room.course, "q")
    room.write("roster.csv", ROSTER + "004,Di Late,A\n")
    room.build()
    for student in ("001", "004"):
        assert [p.points for _, p in room.paper(student).parts()] == pytest.approx([5 / 3, 10 / 3])
    room.build(redraw=True)
    assert [part.points for _, part in room.paper("001").parts()] == [1.5, 3.5]


def test_full_marks_may_be_typed_to_two_places():
    assert read_score("1.67", 5 / 3, "") == 5 / 3
    assert read_score("1.33", 4 / 3, "") == 4 / 3
    with pytest.raises(QuizgenError):
        read_score("1.68", 5 / 3, "")
