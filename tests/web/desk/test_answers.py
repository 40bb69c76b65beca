"""The pages for a part and for a student, the report's links, and messages in the desk's words."""

import pytest

import quizgen
from quizgen.web.desk.wording import for_the_desk
from tests.web.desk.visits import confirm, found, mark_of, scores, seen_parts


@pytest.fixture
def mistaken(room):
    """Bob and Cy give twice their key for 1a."""
    for student in ("002", "003"):
        room.hand_in(student, {"1a": 2 * int(room.keys(student)["1a"])})
    return room


def test_a_group_is_marked_and_each_keeps_their_own_note(mistaken, desk):
    quizgen.mark(mistaken.course, "q", "002", "1a", comment="Just Bob.")
    shown = desk.get("/quiz/q/part/1a")
    titles = found(r"</span> (.*)</summary>", shown)
    assert titles == ["The answer is 2 times the key", "Awaiting review"]
    desk.post("/quiz/q/part/1a", seen=seen_parts(shown)[:2], score="0.5", comment="Halve it.")
    assert scores(mistaken, "1a") == [None, 0.5, 0.5]
    notes = [mark_of(mistaken, each, "1a").comment for each in ("002", "003")]
    assert notes == ["Just Bob.\nHalve it.", "Halve it."]


def test_a_group_is_accepted_only_after_its_moves_are_shown(mistaken, desk):
    seen = seen_parts(desk.get("/quiz/q/part/1a"))[:2]
    question = desk.post("/quiz/q/part/1a", seen=seen, action="accept")
    assert "the marks of 2 students" in question.text
    assert scores(mistaken, "1a") == [None, 0, 0]
    done = confirm(desk, question)
    assert scores(mistaken, "1a") == [None, 1, 1]
    desk.undo(done)
    assert scores(mistaken, "1a") == [None, 0, 0]


def test_the_report_links_a_mistake_to_its_group_on_the_desk_alone(mistaken, desk):
    (link,) = found(r'href="([^"]*#.*?)"', desk.get("/quiz/q/report"))
    address, anchor = link.split("#")
    assert f'id="{anchor}"' in desk.get(address).text
    assert "href" not in (mistaken.output / "grades/report.html").read_text(encoding="utf-8")


def test_a_students_page_says_which_file_counts(mistaken, desk):
    shown = desk.get("/quiz/q/student?id=002")
    shares = found(r'</b> <span class="badge \w+">(.*?)<', shown)
    assert shares == ["Counts", f"Counts for 1b, 1c, {mistaken.proof}"]


def test_a_file_given_to_the_wrong_student_asks_first_and_can_go_to_the_right_one(desk, room):
    quizgen.grade(room.course, "q", room.table("999", {"1a": "77"}))
    file = found(r'name="submission" value="(.*?)"', desk.get("/quiz/q/files"))[0]
    question = desk.post("/quiz/q/files", action="assign", submission=file, student="002")
    assert "from 4/6 so far to" in question.text
    assert mark_of(room, "002", "1a").score == 1
    confirm(desk, question)
    assert mark_of(room, "002", "1a").answer == "77"
    paper = room.paper("003").code
    quizgen.assign(room.course, "q", file, "003")
    assert (room.sheet("003").code, mark_of(room, "003", "1a").answer) == (paper, "77")
    assert mark_of(room, "002", "1a").score == 1


def test_no_message_names_a_command_at_the_desk():
    assert for_the_desk("s1 has no paper yet. Run `quizgen build` to draw one.").startswith(
        "s1 has no paper yet. Build"
    )
    assert for_the_desk("Say which paper (--paper).") == "Say which paper."
