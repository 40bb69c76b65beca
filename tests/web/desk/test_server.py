import os
import socket
import sys
import time
from contextlib import closing
from threading import Event
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from quizgen.grading.state import quiz_state
from quizgen.web.desk import open_course
from quizgen.web.desk.jobs import Job, Outcome
from quizgen.web.desk.open_course import OpenCourse
from quizgen.web.desk.server import serving
from tests.courses import start
from tests.web.desk.visits import found, seen_parts


def test_grades_are_written_while_the_desk_stays_open(desk, room):
    desk.opened.open()
    desk.mark(desk.review(part=room.proof), action="full")
    for _ in range(600):
        if room.grades()["002"]["status"] == "graded":
            break
        time.sleep(0.1)
    assert room.grades()["002"]["score"] == "6"


def test_grades_that_a_killed_desk_left_stale_are_written_by_the_next(desk, room):
    desk.mark(desk.review(part=room.proof), action="full")
    os.utime(room.output / "grades/grades.csv", (0, 0))
    with closing(OpenCourse(room.root)) as following:
        list(following.warming())
    assert room.grades()["002"]["score"] == "6"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot ask a process to stop.")
def test_the_command_prints_its_address_and_writes_grades_when_stopped(room):
    browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))
    with start(room.root, "desk", "--no-browser") as process:
        try:
            address = process.stdout.readline().strip()
            base = address.partition("/?token=")[0]
            assert base.startswith("http://127.0.0.1:")
            browser.open(address).close()
            with browser.open(f"{base}/quiz/q/review?part={room.proof}") as shown:
                shown.text = shown.read().decode()
            (token,) = found(r'<meta name="csrf" content="(.*?)"', shown)
            form = urlencode(
                {"once": "page", "csrf": token, "seen": seen_parts(shown), "score": 2}, doseq=True
            )
            browser.open(f"{base}/quiz/q/review", form.encode()).close()
        finally:
            process.terminate()
        assert (process.communicate()[1], process.returncode) == ("", 0)
    assert room.grades()["002"]["score"] == "6"


def test_a_taken_port_is_explained(room, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = room.run("desk", "--no-browser", "--port", taken.getsockname()[1])
    assert (result.status, "Give another --port" in result.err) == (1, True)


def test_a_course_keeps_its_port_unless_that_is_taken(room):
    def port(address):
        return urlsplit(address).port

    with serving(room.root) as first, serving(room.root) as second:
        assert port(first) != port(second)
    with serving(room.root) as later:
        assert port(later) == port(first)


def test_a_desk_that_drops_what_it_holds_shows_the_same_marks(desk, room, monkeypatch):
    desk.mark(desk.review(part=room.proof), action="full")
    course = desk.opened.course
    before = quiz_state(course, "q").sheets()
    monkeypatch.setattr(open_course, "_MOST_OBJECTS", 10**9)
    desk.opened.make_room()
    assert quiz_state(course, "q").sheets() is before
    monkeypatch.setattr(open_course, "_MOST_OBJECTS", 0)
    desk.opened.make_room()
    assert not course.snapshots
    assert quiz_state(course, "q").sheets() == before


def test_grades_wait_for_other_long_work(desk, room, monkeypatch):
    monkeypatch.setattr(open_course, "_QUIET_SECONDS", 0.01)
    written = Event()
    monkeypatch.setattr(desk.opened, "_write_grades", lambda *_: written.set())
    desk.opened.jobs["other"] = job = Job("Building the papers", "")
    desk.opened.open(warm=False)
    desk.mark(desk.review(part=room.proof), action="full")
    assert not written.wait(0.2)
    job.hear(Outcome("Done."))
    assert written.wait(30)
