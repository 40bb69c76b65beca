"""Scans of papers that were printed otherwise than a build would print them now."""

import io
import shutil
import sqlite3
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from tests.sittings import ANN, BOB, Sitting

# isort: split
from PIL import Image

import quizgen
from benchmarks.simulated_scans import Writer, encoded, printed_pages, scan
from quizgen.grading.state import quiz_state
from quizgen.render.pdf.layout import find_layout
from tests.courses import QUIZ
from tests.render.pages import page_texts

FIRST = Path(__file__).with_name("first_design")


def filled_in(pdf, digits="", stack=None):
    """Scans of a paper with writing in 1a, nothing in 1b, and B in 1c."""
    rng, layout = np.random.default_rng(3), find_layout(pdf.read_bytes())
    writers = [Writer(page, rng) for page in islice(printed_pages(stack or pdf), layout.pages)]
    writers[0].id_grid(layout, digits)
    for region in layout.regions:
        if region.label == "1a":
            writers[region.page - 1].words(region.x + 40, region.y + 18, 5)
        elif (region.label, region.option) == ("1c", "B"):
            writers[region.page - 1].bubble(region, "fill")
    return [scan(writer.page, rng, 170) for writer in writers]


def readings(course, pictures, suffix="jpg"):
    for number, picture in enumerate(pictures):
        (course.root / f"page{number}.{suffix}").write_bytes(picture)
    quizgen.grade(course, "q", *course.root.glob(f"page*.{suffix}"), yes=True)
    works = [each.submission for each in quiz_state(course, "q").history.attempts]
    assert {work.student for work in works} == {ANN}
    return {r.label: r.doubt.reason if r.doubt else r.text for w in works for r in w.responses}


READ = {"1a": "handwritten", "1b": "", "1c": "B"}


@pytest.mark.parametrize("rebuilt", [False, True])
def test_a_paper_that_the_first_release_printed_is_read(tmp_path, rebuilt):
    with closing(sqlite3.connect(tmp_path / "records.sqlite")) as file:
        file.executescript((FIRST / "records.sql").read_text(encoding="utf-8"))
    (tmp_path / "course.toml").write_text('title = "Statistics"\n')
    (tmp_path / "roster.csv").write_text(f"id,name\n{ANN},Ann Example\n")
    (tmp_path / "quizzes").mkdir()
    shutil.copy(FIRST / "q.toml", tmp_path / "quizzes")
    with quizgen.Course(tmp_path) as course:
        if rebuilt:
            folder = quizgen.build(course, "q", only=["pdf"]).folder
            (text,) = page_texts((folder / f"students/{ANN}.pdf").read_bytes())
            assert "significant digits" in text
            assert "17/23" not in text
        assert readings(course, filled_in(FIRST / "paper.pdf")) == READ


@pytest.mark.parametrize("versions", [0, 1])
def test_large_print_is_read_after_its_setting_and_its_file_are_gone(tmp_path, versions):
    room = Sitting(tmp_path, versions, quiz="space = 2\n" + QUIZ)
    usual, settings = room.layout(BOB), tmp_path / "course.toml"
    before = settings.read_text()
    settings.write_text(f'large_print = ["{ANN}", "nobody"]\n{before}')
    with quizgen.Course(tmp_path) as course:
        built = quizgen.build(course, "q", only=["pdf"])
    assert "nobody" in built.notes[0]
    assert (built.sides, room.layout(BOB)) == ((1,), usual)
    pdf = room.output / f"students/{'version-A-18pt' if versions else ANN}.pdf"
    sizes = {(r.kind, r.label): r.h for r in usual.regions}
    for region in find_layout(pdf.read_bytes()).regions:
        assert region.h == pytest.approx(sizes[region.kind, region.label] * 18 / 10.5, rel=0.01)

    pictures = filled_in(pdf, ANN, room.output / "print.pdf")
    settings.write_text(before)
    (tmp_path / "quizzes/q.toml").write_text(f"versions = {versions}\n" * versions + QUIZ)
    shutil.rmtree(room.output)
    with quizgen.Course(tmp_path) as course:
        assert readings(course, pictures) == READ
    room.course.close()


def test_a_phones_heic_photo_is_read(tmp_path):
    room = Sitting(tmp_path, quiz=QUIZ)
    import quizgen.submissions.scans.pictures  # noqa: F401 (it teaches Pillow the format)

    (jpeg,) = filled_in(room.output / f"students/{ANN}.pdf")
    sideways = np.rot90(np.array(Image.open(io.BytesIO(jpeg)).convert("RGB")))
    photo = encoded(sideways, "HEIF", quality=60, enc_params={"preset": "ultrafast"})
    assert readings(room.course, [photo], "HEIC") == READ
    room.course.close()


@pytest.mark.parametrize("versions", [0, 1])
@pytest.mark.parametrize("wording", ["Now triple it.", "Double it, and say why. " * 12])
def test_a_scan_is_compared_with_the_wording_that_was_printed(tmp_path, versions, wording):
    room = Sitting(tmp_path, versions, quiz=QUIZ)
    pdf = room.output / f"students/{'version-A' if versions else ANN}.pdf"
    pictures = filled_in(pdf, ANN, room.output / "print.pdf")
    room.edit("problem_bank/own/sums.py", "Double it.", wording)
    room.edit("quizzes/q.toml", '"Quiz"', '"Quiz"\npaper = "a4"\ninstructions = "Use a pen."')
    room.edit("roster.csv", "Ann", "Ann Renamed")
    quizgen.amend(room.course, "q")
    assert readings(room.course, pictures) == READ
    room.course.close()
