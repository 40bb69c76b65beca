"""Writing and editing a quiz at the desk."""

import pytest

import quizgen
from tests.web.desk.visits import found

BY_HAND = """\
# Set in the autumn.
title = "Quiz"  # as printed
weight = 2
due = 2027-09-14T17:00:30+02:00
late_penalty = 0.07
instructions = '''
# Not a comment
[[problem]]
'''

# The easy one.
[[problem]]
id = "own/sums"
space = 3

# Mine.
[[problem]]
question = 'Find $\\theta$.'
rubric = [
  "Start.",  # half
  "Finish.",
]

[online]
minutes = 20  # at most
"""


def send(desk, quiz="", **fields):
    address = f"/write?quiz={quiz}"
    shown = desk.get(address)
    names = found(r'<input name="([^"]*)"[^>]* value="', shown)
    form = dict(zip(names, found(r'<input name="[^"]*"[^>]* value="(.*?)"', shown), strict=True))
    form["version"] = found(r'name="version" value="(.*?)"', shown)[0]
    form |= {"online": "on"} if 'name="online" checked' in shown.text else {}
    return desk.post(address, **form | {"action": "save"} | fields)


def test_an_assembled_quiz_builds(desk, room, visit):
    desk.post("/write/add", id="own/sums", part=["sum", "larger"], parts=3)
    for _ in ("sent", "sent again"):
        desk.post("/write/add", id="intro/capture-recapture", case="tie", part=["mle"], parts=9)
    desk.post("/write/add", id="own/sums", part=["sum", "double", "larger"], parts=3)
    title, instructions = 'The "second"', r"Give $\frac{\theta}{2}$."
    send(desk, action="browse", name="two", title=title, instructions=instructions)
    desk = visit(room)
    send(desk, action="remove 2", **{"points.0": "5"})
    assert "3 parts" in send(desk, action="raise 1").text
    assert send(desk, version="old").status_code == 409
    settings = {"due": "2027-09-14T17:00", "late_penalty": "10", "versions": "2"}
    assert send(desk, online="on", **settings, **{"online.tries": "3"}).status_code == 200
    quizgen.build(room.course, "two", only=["notebook"])
    first, second = next(iter(room.course.records.papers("two").values())).variants
    assert (first.case, len(first.items)) == ("tie", 1)
    assert (second.points, [item.name for item in second.items]) == (5, ["sum", "larger"])
    quiz = room.course.quiz("two")
    assert (quiz.title, quiz.file.instructions, quiz.file.online.tries) == (title, instructions, 3)
    assert (quiz.late_rule.due.hour, quiz.late_rule.once, quiz.file.versions) == (17, 0.1, 2)
    assert "A sample paper appears here" in desk.get("/write").text


def test_editing_keeps_comments_and_what_the_form_does_not_show(desk, room):
    path = room.write("quizzes/mine.toml", BY_HAND)
    assert send(desk, "mine").status_code == 200
    assert path.read_text() == BY_HAND
    parts = {"with_parts": "0", "parts.0": ["sum"], "points.0": "1,5"}
    send(desk, "mine", action="raise 1", title="New", answers="choices", **parts)
    assert path.read_text() == BY_HAND
    assert send(desk, "mine", **{"online.minutes": "30"}).status_code == 200
    text = path.read_text()
    assert set(BY_HAND.splitlines()) - set(text.splitlines()) == {
        'title = "Quiz"  # as printed',
        "minutes = 20  # at most",
    }
    for words in ('"New"  # as printed', "30  # at most", "# Mine.\n[[problem]]\nquestion"):
        assert words in text
    file = room.course.quiz("mine").file
    assert (file.answers, file.problem[1].parts, file.problem[1].points) == (
        "choices",
        ["sum"],
        1.5,
    )
    send(desk, "mine", online="")
    assert room.course.quiz("mine").file.online is None


def test_an_edit_made_elsewhere_is_not_overwritten(desk, room):
    send(desk, "q", action="preview", title="Mine")
    room.edit("quizzes/q.toml", '"Quiz"', '"Theirs"')
    assert "changed elsewhere" in send(desk, "q").text
    assert 'value="Theirs"' in send(desk, "q", action="discard").text


def test_a_broken_file_is_mended_as_text(desk, room):
    room.write("quizzes/broken.toml", "title = ")
    assert 'name="text"' in desk.get("/write?quiz=broken").text
    send(desk, "broken", text='[[problem]]\r\nid = "own/sums"')
    assert room.course.quiz("broken").file.problem[0].id == "own/sums"


@pytest.mark.parametrize(
    "fields",
    [
        {"name": "Q"},
        {"name": "../course"},
        {"points.0": "0"},
        {"points.0": "inf"},
        {"versions": "99"},
        {"due": "soon"},
        {"late_penalty": "150"},
        {"with_parts": "0", "ticked.0": "sum"},
    ],
    ids=str,
)
def test_no_bad_quiz_file_is_written_and_no_typing_lost(desk, room, fields):
    before = {path: path.read_bytes() for path in room.root.rglob("*.toml")}
    desk.post("/write/add", id="own/sums", part=["sum"])
    refused = send(desk, title="Typed", **fields)
    assert (refused.status_code, 'value="Typed"' in refused.text) == (400, True)
    assert {path: path.read_bytes() for path in room.root.rglob("*.toml")} == before
