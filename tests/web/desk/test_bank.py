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
