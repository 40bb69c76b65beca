"""Tables of data and images, from the draw to the student's notebook and back."""

import csv
import json
import re
import sqlite3
from contextlib import closing
from fractions import Fraction

import nbformat
import numpy as np
import pypdfium2
import pytest
from nbclient import NotebookClient
from PIL import Image

import quizgen
from quizgen import BoxPlot, Curve, Data, Histogram, QuizgenError, plot
from quizgen.authoring.parameters import from_json, to_json
from quizgen.exchange.mail.contents import MailContents
from quizgen.grading.state import quiz_state
from quizgen.render.html.pages import markdown_html
from quizgen.render.look import Look
from tests.courses import Classroom, start

QUIZ = 'title = "Data"\n[[problem]]\nid = "own/waits"\n'
SOURCE = "problem_bank/own/waits.py"
IMAGE = "![A red $x^2$ square](square.png)"
EXERCISE = f'''
from dataclasses import dataclass
from quizgen import *


@dataclass(frozen=True)
class Waits(Problem):
    """Waits."""

    wait: object
    data: Data

    @classmethod
    def draw(cls, rng):
        wait = rng.exponential(scale=5, size=200).round(2)
        return cls(wait, Data(wait=wait, desk=rng.choice(["north", "süd, 2"], 200)))

    question = "Look.\\n\\n{IMAGE}"

    def parts(self):
        yield Part("mean", prompt="Find the mean.", answer=Number(self.wait.mean()))
'''


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path / "course", QUIZ)
    room.write(SOURCE, EXERCISE)
    Image.new("RGB", (90, 90), "red").save(room.root / "problem_bank/own/square.png")
    return room


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def mean_in(path):
    return np.mean([float(row["wait"]) for row in rows(path)])


def run(notebook, where):
    NotebookClient(notebook, resources={"metadata": {"path": str(where)}}).execute()


@pytest.mark.parametrize(
    "value",
    [
        0.1 + 0.2,
        float("inf"),
        [1, [2.5, "1/2"], (Fraction(1, 3),)],
        {"a": [1], 2: None},
        np.arange(6).reshape(2, 3),
        np.array([np.pi, np.nan]),
        np.array(["a", "3/4"]),
        np.array([True]),
    ],
)
def test_a_value_is_recorded_exactly(value):
    back = from_json(json.loads(json.dumps(to_json(value), allow_nan=False)))
    assert type(back) is type(value)
    np.testing.assert_equal(back, value)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"x": [np.pi, 1]}, "not rounded"),
        ({"x": range(10**9)}, "more than 10,000 rows"),
        ({"x": [1], "y": [1, 2]}, "x has 1, y has 2"),
        ({"x": ["=1+1"]}, "read back"),
        ({"x": ["NA"]}, "read back"),
        ({"x": [[1, 2]]}, "one value a row"),
    ],
)
def test_a_table_that_would_mislead_is_refused(columns, words):
    with pytest.raises(ValueError, match=words):
        Data(**columns)


def test_keys_csv_and_mail_hold_the_same_data_even_after_an_amendment(room):
    room.build(only=["notebook", "key"])
    file = room.output / "students/001-1-data.csv"
    before = file.read_bytes()
    assert float(room.keys("001")["1a"]) == pytest.approx(mean_in(file), rel=1e-5)
    line = json.loads((room.output / "keys/variants.jsonl").read_text("utf-8").splitlines()[0])
    theirs = room.output / f"students/{line['student_id']}-1-data.csv"
    assert line["parameters"]["wait"] == [float(row["wait"]) for row in rows(theirs)]
    assert line["parameters"]["data"]["desk"] == [row["desk"] for row in rows(theirs)]

    room.edit(SOURCE, "self.wait.mean()", "2 * self.data.wait.mean()")
    assert room.run("amend", "q", "--yes").status == 0
    assert file.read_bytes() == before
    assert float(room.keys("001")["1a"]) == pytest.approx(2 * mean_in(file), rel=1e-5)
    course = quizgen.Course(room.root)
    mail = MailContents(quiz_state(course, course.quiz("q")), "paper", False)
    student = next(each for each in mail.students() if each.id == "001")
    assert before in mail.files(student, mail.contents(student), ["notebook"]).values()


@pytest.mark.parametrize("name", ["students/001.ipynb", "class.ipynb"])
def test_a_notebook_loads_the_data_alone_and_is_graded(room, tmp_path, name):
    room.build(class_notebook=name == "class.ipynb", only=["notebook"])
    text = (room.output / name).read_text("utf-8")
    assert text.count("data:image/png") == 1
    notebook = nbformat.reads(text.replace('STUDENT_ID = \\"\\"', 'STUDENT_ID = \\"001\\"'), 4)
    work = 'assert data["wait"].sum() == wait.sum()\nanswer("1a", wait.mean())'
    notebook.cells.append(nbformat.v4.new_code_cell(work))
    (inbox := tmp_path / "inbox").mkdir()
    run(notebook, inbox)
    nbformat.write(notebook, inbox / "001.ipynb")
    room.run("grade", "q", inbox)
    assert (room.sheet("001").status, room.sheet("001").score) == ("graded", 1)


def test_an_image_is_recorded_once_and_outlives_its_file(room):
    room.build(only=["notebook"])
    with closing(sqlite3.connect(room.root / "records.sqlite")) as records:
        query = "SELECT count(*) FROM entries WHERE kind LIKE 'image%'"
        assert records.execute(query).fetchone() == (1,)
    html = markdown_html(Look(), room.paper("001").variants[0].question)
    assert re.search(r'<img alt="A red x\^2 square" src="data:image/png;base64,', html)

    Image.new("RGB", (90, 90), "blue").save(room.root / "problem_bank/own/square.png")
    with pytest.raises(QuizgenError, match="own/waits changed"):
        room.build()
    (room.root / "problem_bank/own/square.png").unlink()
    with start(room.root, "build", "q", "--as-recorded") as fresh_process:
        assert fresh_process.wait() == 0
    with pypdfium2.PdfDocument(room.output / "students/001.pdf") as pdf:
        assert (np.array(pdf[0].render().to_pil().convert("RGB")) == (255, 0, 0)).all(-1).any()


@pytest.mark.parametrize(
    ("link", "content", "words"),
    [
        ("![A tree](gone.png)", b"", "there is no image file gone.png"),
        ("![](square.png)", b"", "no alternative text"),
        ("![A tree](x.png)", b"\x89PNG" + bytes(600_000), "smaller than 500 kB"),
        ("![A tree](x.png)", b"GIF89a", "not a PNG, JPEG or SVG"),
        ("![A tree](x.png)", b"\x89PNG" + bytes(40), "cannot be printed"),
        ("![A tree][x]", b"", "write an image"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_image_that_cannot_be_shown_is_an_error(room, link, content, words):
    (room.root / "problem_bank/own/x.png").write_bytes(content)
    room.edit(SOURCE, IMAGE, link)
    with pytest.raises(QuizgenError, match=words):
        room.build()


def test_a_name_cannot_keep_digits_that_its_column_lacks(room):
    room.edit(SOURCE, "size=200).round(2)", "size=200)")
    room.edit(SOURCE, "Data(wait=wait,", "Data(wait=wait.round(2),")
    with pytest.raises(QuizgenError, match="`wait` differs from the column"):
        room.build()


def test_the_instructions_may_hold_an_image(room):
    room.write("quizzes/logo.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"/>')
    room.write("quizzes/q.toml", f'instructions = "![Our logo](logo.svg)"\n{QUIZ}')
    room.build(only=[])
    (room.root / "quizzes/logo.svg").unlink()
    with start(room.root, "build", "q", "--as-recorded", "--only", "notebook") as fresh_process:
        assert fresh_process.wait() == 0
    assert "data:image/svg+xml" in (room.output / "students/001.ipynb").read_text("utf-8")


def test_layers_hold_the_right_numbers():
    (bars,) = Histogram([1, 1, 2, 5], bins=[0, 2, 6], density=True).series
    assert bars.points == ((0, 0.25), (2, 0.125), (6, 0))
    (box,) = BoxPlot([1, 2, 3, 4, 50]).series
    assert [y for _, y in box.points] == [1, 2, 3, 4, 4, 50]
    area, line = plot(Curve(abs, -2, 2, shade=(1, np.inf)), caption="A corner").series
    assert (area.points[0], area.points[-1], line.points[0]) == ((1, 1), (2, 2), (-2, 2))
