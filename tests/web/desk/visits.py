"""Courses with work to review, and a client that uses the desk's forms as a browser would."""

import html
import io
import re
import secrets
from unittest.mock import patch

import typer

import quizgen
from quizgen.cli import app
from quizgen.web.desk.app import create_app
from quizgen.web.desk.guard import Guard
from quizgen.web.desk.jobs import Job, carry_out
from quizgen.web.desk.open_course import OpenCourse
from tests.courses import PROOF, QUIZ, Classroom

HOSTILE = r"<img src=x onerror=alert(1)> $\text{<script>alert(1)</script>}$ $x^2$"
HOSTILE += r" \(a^3\) \[b^4\] $ c^5 $ \begin{align} d^6 &= 1 \end{align}"

_COMMANDS = "|".join(typer.main.get_command(app).commands)
COMMAND = re.compile(
    rf"quizgen ({_COMMANDS})\b|`({_COMMANDS})( [^`]*)?`|(?<![\w-])--[a-z]{{2}}|pip install"
    r"|\b[Rr]un (this|it|the (same|command))|\b[Rr]un `|QUIZGEN_[A-Z]"
)
"""Whatever tells of the terminal."""


def classroom(root, settings=""):
    """Parts 1a, 1b and 1c are worth 1, 2 and 1, and the proof is worth 2."""
    room = Classroom(root, settings + QUIZ + PROOF)
    room.build()
    paper = next(iter(room.course.records.papers("q").values()))
    room.proof = paper.variants[-1].items[0].label
    return room


def with_work(room):
    """Ann's 1a is unreadable. Ann and Bob give the same proof, and Cy another."""
    ann = room.keys("001")
    work = {
        "001": ann | {"1a": f"({ann['1a']}", room.proof: "By induction."},
        "002": room.keys("002") | {room.proof: "By  induction."},
        "003": room.keys("003") | {room.proof: HOSTILE},
    }
    quizgen.grade(room.course, "q", *(room.table(*each) for each in work.items()))
    return room


def mark_of(room, student, label):
    return next(mark for mark in room.sheet(student).marks if mark.label == label)


def scores(room, label):
    return [mark_of(room, student, label).score for student in ("001", "002", "003")]


class Visitor:
    def __init__(self, room):
        self.opened, self.guard = OpenCourse(room.root), Guard(80)
        self.app = create_app(self.opened, self.guard)
        self.client = self.app.test_client()
        self.get = self.client.get
        self.get(f"/?token={self.guard.token}")

    def post(self, address, **fields):
        data = {"csrf": self.guard.form_token, "once": secrets.token_hex()} | fields
        # Long work is done at once, which saves starting a process.
        with patch.object(Job, "start", lambda job, root, work: carry_out(root, work, job.hear)):
            return self.client.post(address, data=data, follow_redirects=True)

    def upload(self, address, *files, **fields):
        sent = [(io.BytesIO(c.encode() if isinstance(c, str) else c), name) for name, c in files]
        return self.post(address, files=sent, **fields)

    def review(self, **query):
        return self.get("/quiz/q/review", query_string=query, follow_redirects=True)

    def mark(self, shown, **fields):
        """Send the marking form of a page that was fetched earlier."""
        action = found(r'id="marking"[^>]* action="(.*?)"', shown)[0]
        was = dict(re.findall(r'name="(\w+_was)" value="([^"]*)"', shown.text))
        was = {name: html.unescape(value) for name, value in was.items()}
        return self.post(action, seen=seen_parts(shown), **was | fields)

    def undo(self, shown):
        return self.post(found(r'action="([^"]*/undo.*?)"', shown)[0])

    def row(self, student, paper=""):
        return self.get("/quiz/q/grid/row", query_string={"student": student, "paper": paper})

    def enter(self, row, label, score):
        return self.post("/quiz/q/grid", seen=row.json["cells"][label]["seen"], score=score)


def found(pattern, response):
    return [html.unescape(each) for each in re.findall(pattern, response.text)]


def words_of(response):
    markup = r"(?s)<(title|style|textarea|svg|math).*?</\1>|<.*?>"
    return html.unescape(re.sub(markup, "", response.text))


def seen_parts(response):
    return found(r'name="seen"[^>]* value="(.*?)"', response)


def confirm(desk, question):
    fields = {}
    for name, value in zip(
        found(r'hidden" name="(.*?)"', question),
        found(r'hidden" name=".*?" value="(.*?)"', question),
        strict=True,
    ):
        fields.setdefault(name, []).append(value)
    return desk.post(question.request.path, **fields)
