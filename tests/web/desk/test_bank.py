import pytest

import quizgen
from tests.web.desk.visits import found

SUMS = "/bank/own/sums"


def test_search_shows_a_sample_of_the_first_match(desk):
    assert found(r'name="id" value="(.*?)"', desk.get("/bank?q=own/sums")) == ["own/sums"]
    assert "No exercise has all those words" in desk.get("/bank?q=zzzzz").text
    assert desk.get("/bank/own/nothing").status_code == 400


def test_a_broken_exercise_is_named_and_the_others_are_shown(room, visit):
    room.write("problem_bank/own/broken.py", "def (")
    shown = visit(room).get("/bank?q=own/")
    assert found(r'role="alert">(problem_bank/own/broken.py)', shown)
    assert f'href="{SUMS}' in shown.text


def test_tried_answers_are_judged_on_the_draw_that_is_shown(desk):
    first, second = (found(r'"typed">(\d+)<', desk.get(f"{SUMS}?seed={n}"))[0] for n in (1, 2))
    assert first != second
    assert "Correct" in desk.post(f"{SUMS}?seed=2", **{"1a": second}).json["1a"]
    verdicts = desk.post(f"{SUMS}?seed=1", **{"1a": second, "1b": f"2*{second}"}).json
    assert "Incorrect" in verdicts["1a"]
    assert "Follow-through" in verdicts["1b"]
    assert verdicts["1c"] == ""


def test_an_assembled_quiz_builds(desk, room):
    ids = ["own/sums", "intro/capture-recapture", "own/sums"]
    desk.post("/new/add", id=ids[0], part=["sum", "larger"], parts=3)
    desk.post("/new/add", id=ids[1], case="tie", part=["mle"], parts=9)
    desk.post("/new/add", id=ids[2], part=["sum", "double", "larger"], parts=3)
    desk.post("/new", id=ids, points=["5", "", ""], action="remove 2")
    desk.post("/new", id=ids[:2], points=["5", ""], action="raise 1")
    title, instructions = 'The "second"', r"Give $\frac{\theta}{2}$."
    form = {"name": "two", "title": title, "instructions": instructions}
    assert desk.post("/new", id=ids[:2], points=["5", ""], **form).status_code == 400
    assert desk.post("/new", id=ids[1::-1], points=["", "5"], **form).status_code == 200
    quizgen.build(room.course, "two", only=["notebook"])
    first, second = quizgen.show(room.course, "two", "001").paper.variants
    assert (first.problem, first.case, len(first.items)) == (ids[1], "tie", 1)
    assert (second.points, [item.name for item in second.items]) == (5, ["sum", "larger"])
    file = room.course.quiz("two").file
    assert (file.title, file.instructions) == (title, instructions)


@pytest.mark.parametrize(
    "fields",
    [
        {"name": "Q"},
        {"name": "../course"},
        {"name": ""},
        {"points": "0"},
        {"points": "inf"},
        {"versions": "99"},
    ],
    ids=str,
)
def test_no_bad_quiz_file_is_written_and_none_replaced(desk, room, fields):
    before = {path: path.read_bytes() for path in room.root.rglob("*.toml")}
    desk.post("/new/add", id="own/sums", part=["sum"])
    assert desk.post("/new", **{"id": "own/sums", "name": "new"} | fields).status_code == 400
    assert {path: path.read_bytes() for path in room.root.rglob("*.toml")} == before
    assert len(desk.opened.draft) == 1
