"""Small courses for tests, and ways to work in them as a user would."""

import csv
import io
import json
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from itertools import count
from unittest.mock import patch

from msgspec.structs import replace

import quizgen
from quizgen.cli import main
from quizgen.grading.marks import judging

ROSTER = "id,name,section\n001,Ann Example,B\n002,Bob Sample,A\n003,Cy Madeup,A\n"

EXERCISE = '''
from dataclasses import dataclass
from fractions import Fraction
from quizgen import *


@dataclass(frozen=True)
class Sums(Problem):
    """Two numbers."""

    a: int
    b: int

    @classmethod
    def draw(cls, rng):
        return cls(rng.integer(1000, 9000), rng.integer(11, 99))

    question = "Let $a = <<a>>$ and $b = <<b>>$."

    def parts(self):
        yield Part(
            "sum",
            prompt="Find $a + b$.",
            answer=Number(self.a + self.b, integer=True),
            mistakes=[Mistake(self.a - self.b, "That is the difference.", credit=0.5)],
            solution="Add them.",
        )
        yield Part(
            "double",
            prompt="Double it.",
            answer=Number(2 * (self.a + self.b), integer=True),
            follow=FollowThrough("2*s", bind={"s": "sum"}),
            points=2,
        )
        yield Part(
            "larger",
            prompt="Which is larger?",
            answer=Choice({"first": "$a$", "second": "$b$", "neither": "Neither"}, key="first"),
        )

    def audit(self, rng):
        total = len([*range(self.a), *range(self.b)])
        return {"sum": total, "double": total + total}
'''
QUIZ = 'title = "Quiz"\n[[problem]]\nid = "own/sums"\n'
PROOF = '[[problem]]\nquestion = "Prove it."\nrubric = ["Start.", "Finish."]\npoints = 2\n'


@dataclass
class Run:
    status: int
    out: str
    err: str


def run(folder, *arguments, typed=""):
    """Run the command line in this process."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    stdin = io.TextIOWrapper(io.BytesIO(typed.encode()))
    with (
        chdir(folder),
        patch.object(sys, "argv", ["quizgen", *map(str, arguments)]),
        patch.object(sys, "stdin", stdin),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    return Run(status, out.getvalue(), err.getvalue())


def start(folder, *arguments, **options):
    """Run the command line in a process of its own."""
    command = [sys.executable, "-m", "quizgen", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, text=True, **pipes, **options)


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def tighten(monkeypatch):
    """An upgrade after which the checker takes nothing for right."""
    lenient = judging.against_key

    def strict(part, text):
        return replace(lenient(part, text), verdict="incorrect", reason="different", credit=0.0)

    monkeypatch.setattr(judging, "against_key", strict)


class Classroom:
    """A course with three students and one quiz, `q`, whose parts are worth 1, 2 and 1."""

    def __init__(self, root, quiz=QUIZ, roster=ROSTER):
        self.root = root
        self.course = quizgen.init(root)
        self.output = root / "build/q"
        self._files = count()
        self.write("roster.csv", roster)
        self.write("quizzes/q.toml", quiz)
        self.write("problem_bank/own/sums.py", EXERCISE)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def run(self, *arguments, typed=""):
        return run(self.root, *arguments, typed=typed)

    def build(self, **options):
        return quizgen.build(self.course, "q", **{"only": ["notebook"], **options})

    def paper(self, student):
        return quizgen.show(self.course, "q", student).paper

    def keys(self, student):
        return {part.label: part.key for _, part in self.paper(student).parts() if part.key}

    def variants(self):
        lines = (self.output / "keys/variants.jsonl").read_text(encoding="utf-8").splitlines()
        return [json.loads(line) for line in lines]

    def table(self, student, answers, code=""):
        text = io.StringIO()
        csv.writer(text).writerows(
            [("student_id", "part", "answer", "paper")]
            + [(student, label, answer, code) for label, answer in answers.items()]
        )
        return self.write(f"in/table{next(self._files)}.csv", text.getvalue())

    def hand_in(self, student, answers, code=""):
        quizgen.grade(self.course, "q", self.table(student, answers, code))
        return self.sheet(student)

    def sheet(self, student):
        return quizgen.show(self.course, "q", student).sheet

    def grades(self):
        return {row["student_id"]: row for row in rows(self.output / "grades/grades.csv")}


def as_work(keys):
    """A copy of a table of keys without its mark: the work of students who got everything right."""
    path = keys.parent.with_name("perfect.csv")
    table = [
        {title: cell for title, cell in row.items() if title != "source"} for row in rows(keys)
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]))
        writer.writeheader()
        writer.writerows(table)
    return path
