"""A newcomer's first week, from an empty folder, in Chromium and in Firefox."""

import socket
from urllib.request import ProxyHandler, build_opener

import pytest

from quizgen.course.folder import Course
from quizgen.web.desk.server import serving
from quizgen.web.site.for_desk import run_site
from tests.courses import EXERCISE, ROSTER
from tests.web.site.browsers import Phone, chromium, firefox


class Newcomer(Phone):
    def __init__(self, driver):
        super().__init__(driver, 1280)
        self.checked = set()

    def tap(self, words):
        """Not by mouse, as a click this quick on the same spot would be half of a double click."""
        path = f'//*[self::a or self::button][starts-with(normalize-space(), "{words}")]'
        self.driver.execute_script("arguments[0].click()", self.driver.find_element("xpath", path))

    def press(self, words, then):
        self.tap(words)
        self.arrives(then)

    def arrives(self, words):
        self.sees(words)
        self.until(lambda: self.driver.execute_script("return document.readyState") == "complete")
        if self.driver.name == "chrome" and self.driver.title not in self.checked:
            self.checked.add(self.driver.title)
            assert self.faults() == []

    def fill(self, name, text):
        box = self.find(f'[name="{name}"]')
        box.clear()
        box.send_keys(str(text))


@pytest.fixture(params=[chromium, firefox])
def she(request, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    with request.param(1280, 900) as driver:
        yield Newcomer(driver)


def test_the_whole_week(she, tmp_path):
    root, roster, work = tmp_path / "course", tmp_path / "class.csv", tmp_path / "answers.csv"
    (root / "problem_bank/own").mkdir(parents=True)
    (root / "problem_bank/own/sums.py").write_text(EXERCISE)
    roster.write_text(ROSTER)
    with socket.create_server(("127.0.0.1", 0)) as free:
        site = f"http://127.0.0.1:{free.getsockname()[1]}"
    with serving(root, run_site=run_site) as address:
        she.driver.get(address)
        she.arrives("Start a course")
        she.fill("title", "Inference")
        she.press("Start the course", "No students yet")
        she.find("[type=file]").send_keys(str(roster))
        she.press("Read the roster", "3 added, 0 dropped")
        she.press("Use this roster", "The roster is saved")
        she.press("Settings", "Mail server")
        she.fill("site.url", site)
        she.press("Save the settings", "The settings are saved")

        she.press("New quiz", "A sample paper appears here")
        she.fill("title", "First quiz")
        she.find("[name=online]").click()
        she.press("Add an exercise", "Draw again")
        she.press("Two numbers", "own/sums")
        she.press("Add to the new quiz", "4 points · 3 parts")
        she.press("Save the quiz", "Next: build the papers")
        she.press("Build the papers", "The papers are ready")
        she.press("Continue", "Download the print file")
        she.press("Start the site", "The site is running")
        with build_opener(ProxyHandler({})).open(f"{site}/assets/desk/icon.svg") as icon:
            assert icon.status == 200
        she.press("Stop the site", "Start the site")

        with Course(root) as course:
            papers = list(course.records.papers("week01").values())
        rows = [f"{p.student},{part.label},{part.key}" for p in papers for _, part in p.parts()]
        rows[0] += "+("
        work.write_text("\n".join(["student_id,part,answer", *rows]))
        she.press("This week", "Next: hand it out")
        she.find("[type=file]").send_keys(str(work))
        she.press("Read the files", "Read 3 new submissions")
        she.press("Record it", "Next: mark")
        she.press("Review 1 answer", "Zero")
        she.press("Full", "Undo")
        she.press("Corrections", "Void a part")
        she.find("option[value='1c']").click()
        she.press("Void it…", "from 4/4 to 3/3")
        she.press("Record it", "Next: give back")
        she.press("Cy Madeup", "Absence and lateness")
        she.press("Give a make-up", "Nothing is recorded yet")
        she.press("Record it", "Hand out the make-up paper")
        she.press("All changes", "The roster is saved")
        she.press("Undo", "You would undo: Drew a make-up")
        she.press("Undo it", "Undone: Drew a make-up")
        she.press("Settings", "Mail server")
        she.press("See the backups", "A copy from elsewhere")
        she.press("records-latest", "It has everything")
        she.press("Restore this copy", "Restored the records")
        she.press("First quiz", "Next: give back")
        she.press("Give it back", "Feedback through your LMS")
        she.press("Make the PDFs", "a PDF for each student with marks (3)")
        she.press("Gradebook", "A table for the term")
        she.press("Make a CSV file", "week01: 3 grades")
    assert "Ann Example" in (root / "build/gradebooks/gradebook.csv").read_text()
