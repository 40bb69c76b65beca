"""A class that sits its quiz on paper."""

from itertools import count

import numpy as np
import pytest

pytest.importorskip("cv2")

import quizgen
from benchmarks.simulated_scans import BALLPOINT, Writer, as_pdf, printed_pages, scan
from quizgen.grading.state import quiz_state
from quizgen.render.pdf.layout import find_layout
from tests.courses import QUIZ, Classroom

ANN, BOB, CY = "4071", "4072", "9385"
ROSTER = f"id,name,email\n{ANN},Ann,a@example.edu\n{BOB},Bob,b@example.edu\n{CY},Cy,c@example.edu\n"
SECOND_PAGE = f"""
[[problem]]
question = "Prove it."
prompt = "{"Give each step of the argument, and the reason that it holds. " * 40}"
rubric = ["Start.", "Finish."]
"""


class Sitting(Classroom):
    """Page 1 has the boxes 1a and 1b and the bubbles 1c. Page 2 has the proof 2a."""

    def __init__(self, root, versions=0, quiz=QUIZ + SECOND_PAGE, roster=ROSTER, secret=b"one"):
        super().__init__(root, f"versions = {versions}\n" * bool(versions) + quiz, roster)
        self.versions, self.rng, self._scans = versions, np.random.default_rng(8), count()
        self.course.records.secret = secret
        self.build(only=["pdf"])

    def layout(self, student):
        stem = "version-A" if self.versions else student
        return find_layout((self.output / f"students/{stem}.pdf").read_bytes())

    def copy(self, student, pen=BALLPOINT, file=None):
        """A writer for each page of the student's copy in print.pdf, or of another file."""
        start = 0 if file else 2 * [ANN, BOB, CY].index(student)
        pages = printed_pages(self.output / (file or "print.pdf"), start)
        return [Writer(next(pages), self.rng, pen) for _ in range(self.layout(student).pages)]

    def region(self, student, label, option=""):
        regions = self.layout(student).regions
        return next(each for each in regions if (each.label, each.option) == (label, option))

    def written(self, student, letter="A", digits=None, file=None):
        """The pages of a paper with an answer to 1a, 1c and 2a."""
        first, second = self.copy(student, file=file)
        first.id_grid(self.layout(student), student if digits is None else digits)
        first.bubble(self.region(student, "1c", letter), "fill")
        for writer, label in ((first, "1a"), (second, "2a")):
            box = self.region(student, label)
            writer.words(box.x + 70, box.y + 18, 6)
        return [first.page, second.page]

    def back(self, letters=0):
        writer = Writer(np.full((2376, 1836), 255, np.uint8), self.rng)
        if letters:
            writer.words(100, 200, letters)
        return writer.page

    def scanned(self, *pages, name=None, **how):
        path = self.root / "in" / (name or f"stack{next(self._scans)}.pdf")
        path.parent.mkdir(parents=True, exist_ok=True)
        return as_pdf([scan(page, self.rng, **{"dpi": 160, **how}) for page in pages], path)

    def grade(self, *paths):
        return quizgen.grade(self.course, "q", *paths)

    def scan_in(self, *pages, **how):
        return self.grade(self.scanned(*pages, **how))

    def marks(self, student):
        return {mark.label: mark for mark in self.sheet(student).marks}

    def readings(self, student):
        """Each part's letters, or else the reason for its mark."""
        return [mark.answer or mark.reason for mark in self.sheet(student).marks]

    def doubts(self, student):
        return [doubt.reason for doubt in self.sheet(student).doubts]

    def unmatched(self):
        return quiz_state(self.course, "q").history.unmatched


def without_code(page):
    page[90:230, 1490:1660] = 255
    return page


def full(letter="A"):
    """The readings of a paper from `written`."""
    return ["handwritten", "blank", letter, "handwritten"]
