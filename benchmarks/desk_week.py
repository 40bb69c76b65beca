"""A quiz from its build to the gradebook, through the forms of a running desk."""

import re
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from urllib.parse import urljoin

import commands
import psutil
import requests
from bs4 import BeautifulSoup
from commands import STUDENT
from measuring import Cost, memory_of

QUIZ = "/quiz/bench"
_AT_REST_SECONDS = 4  # The desk writes the grades after a shorter pause than this.


class Desk:
    def __init__(self, root: Path) -> None:
        command = [sys.executable, "-um", "quizgen", "desk", "--no-browser"]
        self.root, self.browser = root, requests.Session()
        self.process = psutil.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True)
        self.browser.trust_env = False
        self.address = self.process.stdout.readline().strip()
        self.csrf = self.open(self.address).find("meta", {"name": "csrf"})["content"]

    def open(self, path: str) -> BeautifulSoup:
        return self._followed(self.browser.get(urljoin(self.address, path)))

    def send(self, path: str, files: object = None, **fields: object) -> BeautifulSoup:
        """Send a form, wait for the work that it starts, and agree to the moves that it shows."""
        fields = {"csrf": self.csrf, "once": secrets.token_hex(), **fields}
        page = self._followed(self.browser.post(urljoin(self.address, path), fields, files=files))
        if asked := page.find("input", {"name": "confirmed"}):
            return self.submit(asked.find_parent("form"))
        return page

    def submit(self, form: BeautifulSoup, **typed: str) -> BeautifulSoup:
        fields: dict[str, list[str]] = {}
        for box in form.select("input[type=hidden], input[checked]"):
            fields.setdefault(box["name"], []).append(box["value"])
        address = urljoin(self.shown, form.get("action", ""))
        return self._followed(self.browser.post(address, {**fields, **typed}))

    def _followed(self, response: requests.Response) -> BeautifulSoup:
        if re.search(r"/work/\w+$", response.url):
            while not self.browser.get(f"{response.url}/progress").json()["over"]:
                time.sleep(0.2)
            response = self.browser.get(response.url)
        if not response.ok or "that did not work" in response.text:
            sys.exit(f"{response.url} failed:\n{response.text[-2000:]}")
        self.shown = response.url
        return BeautifulSoup(response.text, "html.parser")

    def measure(self, action: Callable[["Desk"], object]) -> Cost:
        """Wall time ends when the page is shown. CPU time ends when the grades are written too."""
        before, peaks, over = self._cpu_at_rest(), [0.0], Event()

        def sample() -> None:
            while not over.wait(0.2):
                peaks.append(memory_of(self.process))

        Thread(target=sample).start()
        try:
            started = time.perf_counter()
            action(self)
            wall = time.perf_counter() - started
            return Cost(self._cpu_at_rest() - before, wall, max(peaks))
        finally:
            over.set()

    def _cpu_at_rest(self) -> float:
        last = -1.0
        while (now := self._cpu()) - last > 0.05:
            last = now
            time.sleep(_AT_REST_SECONDS)
        return now

    def _cpu(self) -> float:
        total = 0.0
        for each in (self.process, *self.process.children(recursive=True)):
            with suppress(psutil.Error):
                total += sum(each.cpu_times()[:4])
        return total


def _mail(what: str) -> Callable[[Desk], object]:
    def send(desk: Desk) -> object:
        return desk.submit(desk.open(f"{QUIZ}/mail/{what}").select_one("form:has([checked])"))

    return send


def _upload(pattern: str) -> Callable[[Desk], object]:
    def send(desk: Desk) -> object:
        files = sorted(desk.root.glob(pattern))
        return desk.send(QUIZ, [("files", (file.name, file.read_bytes())) for file in files])

    return send


def _mark(desk: Desk) -> object:
    row = desk.browser.get(urljoin(desk.address, f"{QUIZ}/grid/row?student={STUDENT}&paper="))
    return desk.send(f"{QUIZ}/grid", seen=row.json()["cells"]["1a"]["seen"], score="0.25")


def _undo(desk: Desk) -> object:
    return desk.submit(desk.open(f"{QUIZ}/changes").select_one("form[action$=undo]"))


def _form(path: str, **fields: str) -> Callable[[Desk], object]:
    return lambda desk: desk.send(path, **fields)


_STEPS = {
    "build, all files": _form(f"{QUIZ}/build"),
    "send the papers": _mail("paper"),
    "grade": _upload("handed-in/*"),
    "grade one changed file": _upload(f"handed-in/{STUDENT}.ipynb"),
    "show": lambda desk: desk.open(f"{QUIZ}/student?id={STUDENT}"),
    "mark": _mark,
    "excuse": _form(f"{QUIZ}/correct/student", id="0000002", action="excuse"),
    "void": _form(f"{QUIZ}/correct/void", part="1b", how="drop"),
    "undo the void": _undo,
    "accept": _form(
        f"{QUIZ}/correct/accept", part="1a", answer="12345", student=STUDENT, percent="100"
    ),
    "regrade": _form(f"{QUIZ}/correct/regrade"),
    "gradebook": _form("/gradebook", format="xlsx", open="force"),
    "links": lambda desk: desk.open(f"{QUIZ}/links"),
    "export": _form(f"{QUIZ}/export", to="moodle"),
    "feedback PDFs": _form(f"{QUIZ}/give-back"),
    "makeup": _form(f"{QUIZ}/correct/student", id="0000002", action="makeup"),
    "amend, and build again": _form(f"{QUIZ}/correct/amend"),
}
_FIRST = {
    "grade": commands.hand_in,
    "grade one changed file": commands.change_an_answer,
    "amend, and build again": commands.reword_a_solution,
}


def run(new_course: Path, skip: tuple[str, ...]) -> Iterator[tuple[str, Cost]]:
    """Each step in turn, on a copy of the course."""
    root = shutil.copytree(new_course, new_course.with_name(f"{new_course.name}-desk"))
    with commands.mail_server(root):
        desk = Desk(root)
        try:
            for name, action in _STEPS.items():
                if not name.startswith(skip):
                    _FIRST.get(name, lambda root: None)(root)
                    yield name, desk.measure(action)
        finally:
            desk.process.terminate()
            desk.process.communicate()
    shutil.rmtree(root)
