"""A course with a site, and people who use it by plain form posts, as with scripts turned off."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

import quizgen
from quizgen.web.site.app import create_app
from quizgen.web.site.open_site import OpenSite
from tests.courses import PROOF, Classroom

SITE = '\n[site]\ntas = ["Tess"]\npractice = ["own"]\nextra_time = { "003" = 1.5 }\n'


def hours(count):
    return (datetime.now(UTC) + timedelta(hours=count)).isoformat(timespec="seconds")


def online_room(root, online="", top="", proof=False):
    """The quiz `q`, due in two hours, with parts 1a, 1b, 1c (a choice) and perhaps a proof, 2a."""
    problems = '[[problem]]\nid = "own/sums"\n' + PROOF * proof
    room = Classroom(
        root, f'title = "Quiz"\ndue = {hours(2)}\n{top}\n[online]\n{online}\n{problems}'
    )
    with (root / "course.toml").open("a", encoding="utf-8") as settings:
        settings.write(SITE)
    room.course.close()
    room.course = quizgen.Course(root)
    room.build()
    return room


def set_due(room, due):
    (line,) = (
        e for e in (room.root / "quizzes/q.toml").read_text().splitlines() if e[:4] == "due "
    )
    room.edit("quizzes/q.toml", line, f"due = {due}" if due else "")


class Site:
    """The application, with a clock that a test can move and no thread of its own."""

    def __init__(self, room):
        self.room, self.open = room, OpenSite(room.root)
        self.app = create_app(self.open)

    def wait(self, minutes):
        clock = self.open.clock
        self.open.clock = lambda: clock() + 60 * minutes

    def visit(self, name, staff=False):
        (link,) = quizgen.links(self.room.course, names=[name], staff=staff)
        return Visitor(self.app.test_client(), urlsplit(link.address).path)

    def start(self, student):
        visitor = self.visit(student)
        visitor.get("/work/q")
        visitor.press("Start")
        return visitor


class Visitor:
    def __init__(self, client, link):
        self.client, self.link = client, link
        self.get(link)

    def get(self, address):
        return self._show(self.client.get(address, follow_redirects=True))

    def tab(self):
        other = Visitor(self.client, self.link)
        other.get("/work/q")
        return other

    @property
    def text(self):
        return " ".join(self.page.get_text(" ").split())

    @property
    def csrf(self):
        return self.page.select_one("[name=csrf]")["value"]

    def value(self, name):
        field = self.page.select_one(f"[name={name}]")
        return field.text.removeprefix("\n") if field.name == "textarea" else field["value"]

    def press(self, words, answers=None, within="body", **fields):
        """Send the form that holds this button."""
        buttons = self.page.select(f"{within} button")
        button = next(each for each in buttons if each.text.strip().startswith(words))
        form, data = button.find_parent("form"), {}
        for field in form.select("input[name]:not([type=file]), textarea"):
            if field.get("type") not in ("radio", "checkbox") or field.has_attr("checked"):
                text = field.text.removeprefix("\n") if field.name == "textarea" else field["value"]
                data.setdefault(field["name"], []).append(text)
        data |= {f"answer-{label}": text for label, text in (answers or {}).items()} | fields
        if button.has_attr("name"):
            data[button["name"]] = button["value"]
        self.posted = form["action"], data
        return self.post_again()

    def post_again(self):
        address, data = self.posted
        return self._show(self.client.post(address, data=data, follow_redirects=True))

    def save(self, label, text):
        """As the page's script does."""
        stamp, form = self.page.select_one(f"[name=stamp-{label}]"), self.page.select_one("#paper")
        fields = {"label": label, "text": text, "stamp": stamp["value"], "code": self.value("code")}
        response = self.client.post(
            form["data-save"], data=fields | {"csrf": self.csrf}, headers={"X-Script": "1"}
        )
        if response.status_code == 200:
            stamp["value"] = response.json["stamp"]
        return response

    def _show(self, response):
        self.status, self.html = response.status_code, response.text
        self.page = BeautifulSoup(response.text, "html.parser")
        return self
