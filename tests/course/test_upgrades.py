"""A shipped exercise is rewritten under a course that is built."""

import pytest

import quizgen
from quizgen import QuizgenError, shipped
from quizgen.authoring import bank, variants
from tests.courses import EXERCISE, ROSTER

SHIPPED = '[[problem]]\nid = "stock/sums"\n'
OWN = '[[problem]]\nid = "own/sums"\n'
NEW_PART = 'yield Part("c", prompt="Give $c$.", answer=Number(self.c), points=7)\n        '
REWRITTEN = (
    EXERCISE.replace("    b: int", "    b: int\n    c: int")
    .replace("rng.integer(11, 99)", "rng.integer(11, 99), rng.integer(2, 9)")
    .replace("self.a + self.b", "self.a + self.b + self.c")
    .replace("Find $a + b$", "Find $a + b + <<c>>$")
    .replace("points=2", "points=3")
    .replace("yield Part(", NEW_PART + "yield Part(", 1)
)


@pytest.fixture
def upgrade(room, tmp_path, monkeypatch):
    """Builds the quiz, and then rewrites the shipped exercise."""
    path = tmp_path / "shipped/stock/sums.py"
    path.parent.mkdir(parents=True)
    for module in (shipped, bank):
        monkeypatch.setattr(module, "PROBLEM_BANK", tmp_path / "shipped")

    def build_and_upgrade(quiz):
        path.write_text(EXERCISE)
        room.write("quizzes/q.toml", quiz)
        room.build()
        path.write_text(REWRITTEN)
        room.write("problem_bank/own/other.py", EXERCISE)  # So that Python imports it afresh.
        return dict(room.course.records.papers("q"))

    return build_and_upgrade


def shape(paper):
    return [(part.label, part.name, part.points) for _, part in paper.parts()]


@pytest.mark.parametrize("more", ["", "points = 5\n", "parts = ['sum', 'double']\n"])
def test_the_term_carries_on_without_a_word(room, upgrade, more):
    issued = upgrade(SHIPPED + more)
    room.write("roster.csv", ROSTER + "004,Di Late,A\n")
    first = room.paper("001")
    for command in (
        ["build", "q", "--only", "notebook"],
        ["grade", "q", room.table("001", room.keys("001"))],
        ["makeup", "q", "002"],
        ["amend", "q", "--yes"],
    ):
        result = room.run(*command)
        assert (result.status, "changed" in result.out) == (0, False), result
    papers = dict(room.course.records.papers("q"))
    assert papers.items() >= issued.items()
    assert [shape(paper) for paper in papers.values()] == [shape(first)] * 5
    assert "c" in room.paper("004").variants[0].parameters
    assert room.hand_in("004", room.keys("004")).score == first.points == room.sheet("001").score


def test_an_amendment_changes_only_what_the_instructor_edited(room, upgrade):
    upgrade(SHIPPED + OWN)
    before = room.paper("001")
    room.edit("problem_bank/own/sums.py", "Double it", "Twice that")
    assert "q.toml: own/sums changed" in room.run("build", "q").err
    quizgen.amend(room.course, "q")
    stock, own = room.paper("001").variants
    assert (stock, own.items[1].prompt) == (before.variants[0], "Twice that.")
    assert room.build().drawn == 0


def test_parts_and_points_are_amended_from_the_record(room, upgrade):
    upgrade(SHIPPED)
    before, keys = room.paper("001"), room.keys("001")
    room.write("quizzes/q.toml", SHIPPED + "parts = ['double', 'larger']\npoints = 6\n")
    quizgen.amend(room.course, "q")
    assert shape(room.paper("001")) == [("1b", "double", 4), ("1c", "larger", 2)]
    assert room.hand_in("001", {"1b": "1", "1c": keys["1c"]}).score == 2
    room.write("roster.csv", ROSTER + "004,Di Late,A\n")
    room.build()
    assert shape(room.paper("004")) == shape(room.paper("001"))
    room.write("quizzes/q.toml", SHIPPED + "points = 4\n")
    quizgen.amend(room.course, "q")
    assert room.paper("001").variants == before.variants
    assert shape(room.paper("004")) == shape(before)


def test_taking_out_points_and_title_gives_the_exercise_its_own(room, upgrade):
    upgrade(SHIPPED + "points = 7\ntitle = 'Mine'\n")
    room.hand_in("001", room.keys("001"))
    room.edit("quizzes/q.toml", "title = 'Mine'\n", "")
    quizgen.amend(room.course, "q")
    assert (room.paper("001").variants[0].title, room.sheet("001").score) == ("Two numbers", 7)
    room.edit("quizzes/q.toml", "points = 7\n", "")
    quizgen.amend(room.course, "q")
    assert [points for *_, points in shape(room.paper("001"))] == [1, 3, 1]
    assert room.sheet("001").score == 5


@pytest.mark.parametrize("parts", ["", "parts = ['sum', 'c']\n"])
def test_no_new_part_is_keyed_on_old_numbers(room, upgrade, parts):
    issued = upgrade(SHIPPED + "parts = ['sum']\n")
    room.write("quizzes/q.toml", SHIPPED + parts)
    with pytest.raises(QuizgenError, match="may not fit their numbers"):
        quizgen.amend(room.course, "q")
    assert dict(room.course.records.papers("q")) == issued


def test_a_pool_keeps_its_worth(room, upgrade):
    upgrade("[[problem]]\nfrom = ['stock/sums', 'own/sums']\n")
    room.write("roster.csv", ROSTER + "".join(f"s{n},N{n},A\n" for n in range(12)))
    room.build()
    assert quizgen.amend(room.course, "q") == []
    assert {round(paper.points, 9) for paper in room.course.records.papers("q").values()} == {4}


def test_a_redraw_takes_the_new_exercise_whole(room, upgrade):
    issued = upgrade(SHIPPED)
    room.build(redraw=True)
    quizgen.amend(room.course, "q")
    assert room.paper("001").points == 12
    assert dict(room.course.records.papers("q")).items() >= issued.items()


def test_an_amendment_does_not_reprint_what_nobody_edited(room, monkeypatch):
    room.write("quizzes/q.toml", OWN + '[[problem]]\nquestion = "Add 1 and 1."\nkey = 2\n')
    with monkeypatch.context() as earlier:
        earlier.setattr(variants, "_USUAL_SPACE", 5)
        room.build()
    before = room.paper("001")
    quizgen.amend(room.course, "q")
    assert room.paper("001") == before
    room.edit("quizzes/q.toml", OWN, OWN + "points = 8\n")
    quizgen.amend(room.course, "q")
    assert room.paper("001").points == 9
    assert room.paper("001").variants[1] == before.variants[1]
