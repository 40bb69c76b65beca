"""The week's steps, other than writing and marking."""

import ast
import csv
import io
import re
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import quizgen
from quizgen.web.desk.wording import for_the_desk
from tests.web.desk.visits import COMMAND, confirm, found, mark_of, words_of


def fetched(desk, response):
    (link,) = found(r'href="([^"]*)">Download', response)
    return desk.get(link, buffered=True).data


def test_a_roster_shows_who_comes_and_goes_before_it_counts(desk, room):
    before = (room.root / "roster.csv").read_bytes()
    assert desk.upload("/roster", ("photo.csv", "a,b\n1,2")).status_code == 400
    asked = desk.upload("/roster", ("class.txt", "id;name\n1;Ann Example\n4;Di Newcomer\n"))
    assert "1 added, 2 dropped, 1 changed" in asked.text
    assert (room.root / "roster.csv").read_bytes() == before
    assert "2 students" in confirm(desk, asked).text
    assert "1 student joined the class" in desk.get("/quiz/q").text
    desk.post("/quiz/q/build")
    assert "joined the class" not in desk.get("/quiz/q").text
    assert room.grades().keys() == {"001", "002", "003", "4"}


def test_settings_keep_the_rest_of_the_file_and_bad_ones_are_refused(desk, room):
    before = (room.root / "course.toml").read_text()
    for bad in ({"timezone": "Mars"}, {"site.url": "http://quiz.example"}, {"mail.host": "x"}):
        assert desk.post("/settings", **bad).status_code == 400
    desk.post("/settings", **{"mail.host": "127.0.0.1", "mail.from": "me@example.edu"})
    assert set(before.splitlines()) < set((room.root / "course.toml").read_text().splitlines())
    assert desk.opened.course.settings.mail.port == 587


@pytest.mark.parametrize(
    ("path", "fields", "after"),
    [
        ("void", {"part": "1b", "how": "drop"}, (2, 4)),
        ("void", {"part": "2a", "how": "full"}, (6, 6)),
        ("student", {"id": "002", "action": "excuse"}, None),
    ],
)
def test_a_correction_is_shown_first_and_can_be_undone(desk, room, path, fields, after):
    before = room.sheet("002")
    asked = desk.post(f"/quiz/q/correct/{path}", **fields)
    assert ("Bob Sample</bdi>: from" in asked.text, room.sheet("002")) == (True, before)
    done, sheet = confirm(desk, asked), room.sheet("002")
    assert (sheet.score, sheet.max_score) == after if after else sheet.status == "excused"
    desk.undo(done)
    assert room.sheet("002") == before


def test_accept_extend_regrade_and_make_up(desk, room):
    def correct(path, **fields):
        return confirm(desk, desk.post(f"/quiz/q/correct/{path}", **fields)).text

    room.hand_in("002", {"1a": "7"})
    correct("accept", part="1a", answer="7", student="002", percent="50")
    assert mark_of(room, "002", "1a").score == 0.5
    assert "has until 2099-01-01" in correct(
        "student", id="002", action="extend", due="2099-01-01T10:00"
    )
    assert "Judged every answer afresh" in correct("regrade")
    papers = len(room.course.records.papers("q"))
    correct("student", id="003", action="makeup")
    assert len(room.course.records.papers("q")) == papers + 1
    assert desk.get("/quiz/q/download/makeup.pdf", buffered=True).data.startswith(b"%PDF")


def test_an_edited_quiz_is_amended_and_its_files_follow(desk, room):
    room.edit("quizzes/q.toml", "Prove it.", "Prove that.")
    assert "no longer match" in desk.get("/quiz/q").text
    assert "Amend the papers, or draw new ones" in desk.post("/quiz/q/build").text
    asked = desk.post("/quiz/q/correct/amend")
    assert "no longer match" in desk.get("/quiz/q").text
    confirm(desk, asked)
    papers = zipfile.ZipFile(
        io.BytesIO(desk.get("/quiz/q/download/papers.zip", buffered=True).data)
    )
    assert b"Prove that." in papers.read("001.ipynb")
    assert {name.partition(".")[0] for name in papers.namelist()} == {"001", "002", "003"}
    assert b"<quiz>" in fetched(desk, desk.post("/quiz/q/export", to="moodle"))


def test_a_moodle_worksheet_is_filled_for_the_chosen_quiz(desk, room):
    room.write("quizzes/r.toml", '[[problem]]\nid = "own/sums"\nparts = ["sum"]')
    quizgen.build(room.course, "r", only=["notebook"])
    quizgen.mark(room.course, "r", "002", "1a", 0.5)
    theirs = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed\n"
    theirs += "Participant 7,Bob Sample,Submitted,,10.00,Yes\n"
    refused = desk.post("/gradebook", into=(io.BytesIO(theirs.encode()), "w.csv"), open="skip")
    assert "for one quiz" in refused.text
    (kept,) = found(r'name="kept" value="(.*?)"', refused)
    filled = fetched(desk, desk.post("/gradebook", kept=kept, quiz="r", open="skip"))
    assert float(list(csv.reader(io.StringIO(filled.decode())))[1][3]) == 5
    packed = desk.post(
        "/quiz/r/give-back", lms="moodle", worksheet=(io.BytesIO(theirs.encode()), "w.csv")
    )
    (name,) = zipfile.ZipFile(io.BytesIO(fetched(desk, packed))).namelist()
    assert "_7_assignsubmission_file" in name


def test_no_page_names_a_command(desk, room):
    room.write("quizzes/broken.toml", '[[problem]]\nid = "no/such"')
    room.edit("quizzes/q.toml", "Prove it.", "Prove that.")
    desk.upload("/quiz/q", ("stray.csv", "student_id,part,answer\n999,1a,7"), ("a.png", "x"))
    # Every form is sent too, with nothing filled in, for the errors that it gives.
    waiting, seen = [("GET", "/"), ("GET", "/quiz/broken/review"), ("GET", "/quiz/none")], set()
    while waiting:
        method, address = waiting.pop(0)
        path = re.sub(r"^(/bank)/.*|\d+", r"\1", urlsplit(address).path)
        if (method, path) in seen or re.search(r"/assets/|\.(pdf|zip)$|/links$|/file$", path):
            continue
        seen.add((method, path))
        shown = desk.post(address) if method == "POST" else desk.get(address, follow_redirects=True)
        assert shown.status_code < 500, address
        assert not COMMAND.search(words_of(shown)), address
        waiting += [("GET", each) for each in found(r'href="(/[^"#]*)', shown)]
        waiting += [("POST", each) for each in found(r'method="post" action="(.*?)"', shown)]
    assert len(seen) > 40


def messages():
    """Every sentence in the code below the desk, with X for whatever is filled in."""
    for path in Path(quizgen.__file__).parent.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if path.parent.name == "cli" or path.stem == "wording" or not COMMAND.search(source):
            continue
        passed = set()
        for node in ast.walk(ast.parse(source)):
            if node in passed:
                continue
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                passed.add(node.value)
            elif isinstance(node, ast.JoinedStr):
                passed.update(node.values)
                yield "".join(e.value if isinstance(e, ast.Constant) else "X" for e in node.values)
            elif isinstance(node, ast.Constant) and " " in str(node.value):
                yield str(node.value)


def test_no_message_names_a_command_once_it_is_worded_for_the_desk():
    # Bare commands are rows of a list of choices, which the tests of restoring see whole.
    sentences = (each for each in messages() if not each.startswith("quizgen restore"))
    for_the_terminal = [each for each in sentences if COMMAND.search(each)]
    assert len(for_the_terminal) > 50
    assert [each for each in map(for_the_desk, for_the_terminal) if COMMAND.search(each)] == []
