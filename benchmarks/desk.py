"""Time the desk's pages and saved marks in a course with graded quizzes."""

import html
import random
import re
import secrets
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from itertools import cycle
from pathlib import Path

import classes
from flask.testing import FlaskClient
from werkzeug.test import TestResponse

import quizgen
from quizgen.course.storage.records import DECISIONS, SUBMISSIONS
from quizgen.exchange.results import report
from quizgen.grading.state import quiz_state
from quizgen.model.decisions import ManualMark
from quizgen.model.submission import Response, Submission
from quizgen.web.desk.app import create_app
from quizgen.web.desk.guard import Guard
from quizgen.web.desk.open_course import OpenCourse

ROUNDS = 20
EXERCISES = ["intro/capture-recapture", "likelihood/binomial-k"]


def make_term(root: Path, students: int, quizzes: int) -> None:
    """All but the last ten students hand in every quiz, with a proof and some typing slips."""
    classes.make_course(root, students, EXERCISES)
    text, rng = (root / classes.QUIZ).read_text(), random.Random(1)
    with quizgen.Course(root) as course:
        for path in course.quiz_files:
            path.unlink()
        for name in (f"week{number:02}" for number in range(1, quizzes + 1)):
            (root / f"quizzes/{name}.toml").write_text(text)
            quizgen.build(course, name, only=["notebook"])
            work = [
                Submission(
                    source=f"{paper.holder}.ipynb",
                    student=paper.holder,
                    code=paper.code,
                    responses=tuple(
                        Response(
                            part.label,
                            "(" * (rng.random() < 0.02) + classes.typical_answer(part, rng),
                        )
                        for _, part in paper.parts()
                    ),
                )
                for paper in course.records.papers(name).values()
            ]
            course.records.add(name, SUBMISSIONS, work[:-10])
            quizgen.grade(course, name)


def mark_all_by_pen(course: quizgen.Course, quiz: str) -> None:
    """The most marks that a quiz is likely to have: a person's, for every part of every paper."""
    if not course.records.entries(quiz, DECISIONS):
        marks = [
            ManualMark(
                student=sheet.student.id,
                code=sheet.code or "",
                slot=mark.slot,
                part=mark.part,
                seen=mark.seen,
                score=None if mark.open else 1.0,
            )
            for sheet in quiz_state(course, quiz).sheets()
            for mark in sheet.marks
        ]
        course.records.add(quiz, DECISIONS, marks)
        quizgen.grade(course, quiz)


def timed(name: str, request: Callable[[], TestResponse]) -> None:
    cpu, wall = [], []
    for _ in range(ROUNDS):
        started = time.process_time(), time.perf_counter()
        response = request()
        cpu.append(1000 * (time.process_time() - started[0]))
        wall.append(1000 * (time.perf_counter() - started[1]))
        assert response.status_code == 200, response.text
    figures = f"median {statistics.median(cpu):5.1f}, worst {max(cpu):5.1f} ms CPU"
    print(f"{name:38}{figures}; median {statistics.median(wall):5.1f} ms wall")


def sent(token: str) -> dict[str, str]:
    return {"csrf": token, "once": secrets.token_hex()}


def time_marking(client: FlaskClient, token: str, quiz: str, absent: str) -> None:
    shown = client.get(f"{quiz}/review?part=2g", follow_redirects=True)

    def seen_parts() -> list[str]:
        return [html.unescape(s) for s in re.findall(r'name="seen" value="(.*?)"', shown.text)]

    def mark_and_go_on() -> TestResponse:
        nonlocal shown
        form = {**sent(token), "seen": seen_parts(), "score": "1", "comment": "Say why."}
        shown = client.post(f"{quiz}/review", data=form, follow_redirects=True)
        return shown

    timed("saved mark, and the next answer", mark_and_go_on)
    shown = client.get(f"{quiz}/review?part=1b", follow_redirects=True)
    retyped = {**sent(token), "seen": seen_parts(), "retype": "N/2"}
    timed("verdict on a retyped answer", lambda: client.post(f"{quiz}/review/try", data=retyped))

    row = client.get(f"{quiz}/grid/row?student={absent}&paper=")

    def enter_score() -> TestResponse:
        nonlocal row
        seen = row.get_json()["cells"]["1a"]["seen"]
        row = client.post(f"{quiz}/grid", data={**sent(token), "seen": seen, "score": "1"})
        return row

    timed("saved mark in the grid", enter_score)


def time_settling(client: FlaskClient, token: str, quiz: str, submission: str) -> None:
    actions = cycle(["withdraw", "restore"])

    def settle() -> TestResponse:
        form = {**sent(token), "submission": submission, "action": next(actions)}
        return client.post(f"{quiz}/files", data=form, follow_redirects=True)

    timed("a file withdrawn or restored", settle)


def report_afresh(client: FlaskClient, quiz: str) -> TestResponse:
    report._analyses.clear()
    return client.get(f"{quiz}/report")


def measure(root: Path, latest: str, absent: str) -> None:
    guard, quiz = Guard(80), f"/quiz/{latest}"
    with closing(OpenCourse(root)) as opened:
        started = time.process_time()
        list(opened.warming())
        print(f"{'warming up, once':38}{time.process_time() - started:.1f} s CPU")
        client = create_app(opened, guard).test_client()
        client.get(f"/?token={guard.token}")
        for name, address in {
            "overview": "/",
            "a quiz's students": quiz,
            "review": f"{quiz}/review?part=2g",
            "files in doubt": f"{quiz}/files",
            "marks grid": f"{quiz}/grid",
            "a paper's key": f"{quiz}/grid/key?student=0000007&paper=",
            "class report": f"{quiz}/report",
            "the parts": f"{quiz}/part",
            "a part's answers": f"{quiz}/part/1b",
            "a student": f"{quiz}/student?id=0000007",
            "bank": f"/bank/{EXERCISES[0]}",
            "bank search": "/bank?q=likelihood",
        }.items():
            timed(name, lambda address=address: client.get(address, follow_redirects=True))
        time_marking(client, guard.form_token, quiz, absent)
        first = quiz_state(opened.course, latest).history.attempts[0]
        time_settling(client, guard.form_token, quiz, first.id)
        timed("class report, right after a mark", lambda: report_afresh(client, quiz))
        timed("recent changes", lambda: client.get(f"{quiz}/changes"))
        print("In a quiz where a person has marked every part:")
        time_marking(client, guard.form_token, "/quiz/week01", absent)


def main(root: Path, students: int, quizzes: int) -> None:
    make_term(root, students, quizzes)
    with quizgen.Course(root) as course:
        mark_all_by_pen(course, "week01")
    print(f"{students:,} students, {quizzes} quizzes")
    measure(root, f"week{quizzes:02}", f"{students - 1:07}")
