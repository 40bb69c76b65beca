"""A blank is a zero only if nothing could be that answer, and no time is passed over."""

import json

import pytest

import quizgen
from tests.courses import QUIZ
from tests.handins import loaded, new_cell


def graded(room, name, text):
    quizgen.grade(room.course, "q", room.write(f"in/{name}", text))
    return room.sheet("001")


def open_parts(sheet):
    return [mark.label for mark in sheet.marks if mark.open]


def notebook(room):
    """With only its last part answered."""
    text = (room.output / "students/001.ipynb").read_text(encoding="utf-8")
    return loaded(text.replace('"Answer 1c: "', f'"Answer 1c: {room.keys("001")["1c"]}"'))


@pytest.mark.parametrize(
    ("cell", "doubted"),
    [
        (new_cell("![my work for the first two parts](attachment:photo.png)"), ["1a", "1b"]),
        (new_cell("For 1a I get 53"), ["1a", "1b"]),
        (new_cell("a + b", "53"), ["1a", "1b"]),
        (new_cell("import numpy as np", ""), []),
        (new_cell(""), []),
    ],
)
def test_a_last_cell_may_answer_any_blank(built, cell, doubted):
    work = notebook(built)
    work["cells"].append(cell)
    sheet = graded(built, "work.ipynb", json.dumps(work))
    assert (open_parts(sheet), sheet.score) == (doubted, 1)


def test_an_answer_computed_in_the_data_cell(built):
    work = notebook(built)
    cell = next(cell for cell in work["cells"] if "exercise's data" in cell["source"])
    cell["source"] += "\nprint(a + b)"
    assert open_parts(graded(built, "work.ipynb", json.dumps(work))) == ["1a", "1b"]


@pytest.mark.parametrize(
    ("name", "text", "doubted"),
    [
        ("001.txt", "(a) 53\n(b) 106\nAnswer 1c: A", ["1a", "1b"]),
        ("001.txt", "Answer 1c: A\n(a) 53", ["1a", "1b", "1c"]),
        ("001.txt", "Quiz 1\nDear teacher, here it is.\nAnswer 1c: A", []),
        ("001.html", "<p>Answer 1a: 72*(5-3)<strong>7/8</strong>9</p>", ["1a"]),
        ("001.html", "<p><strong>Answer 1a:</strong> <em>5</em></p>", []),
        ("form.csv", "id,1a,1c\n001,5,A", ["1b"]),
        ("form.csv", "id,First name,1a,1b,1c\n001,Ann,5,,A", []),
        ("form.csv", "id,1a,1b,1c,Photo of your work\n001,5,,A,photo.jpg", ["1b"]),
        ("form.csv", "id,1a,1b,1c\n001,5,,A,10", ["1a", "1b", "1c"]),
        ("long.csv", "student_id,part,answer,notes\n001,1a,,53\n001,1b,7,ok", ["1a"]),
        ("long.csv", "student_id,part,answer\n001,1a,46389", ["1a"]),
    ],
)
def test_what_may_be_an_answer_goes_to_review(built, name, text, doubted):
    assert open_parts(graded(built, name, text)) == doubted


def test_a_second_form_supplies_the_column_that_the_first_lacks(built):
    keys = built.keys("001")
    graded(built, "one.csv", f"id,1a,1c\n001,{keys['1a']},{keys['1c']}")
    sheet = graded(built, "two.csv", f"id,1b\n001,{keys['1b']}")
    assert (sheet.status, sheet.score) == ("graded", 4)


def test_an_answer_that_only_looks_like_a_date_is_right(room):
    room.edit("problem_bank/own/sums.py", "rng.integer(1000, 9000)", "rng.integer(46000, 46900)")
    room.build()
    assert room.hand_in("001", room.keys("001")).score == 4


@pytest.mark.parametrize(
    ("title", "time", "score"),
    [
        ("Timestamp", "21-Sep-2027 10:00", 2),
        ("Timestamp", "Sep 21, 2027 10:00 AM", 2),
        ("Timestamp", "46651.41667", 2),
        ("Timestamp", "2027/09/20 7:30:00 午後 GMT+9", 2),
        ("Timestamp", "2027/09/15 5:30:00 午前 GMT+9", 4),
        ("Timestamp", "2027/09/14 4:30:00 PM EDT", 4),
        ("Tijdstempel", "21-9-2027 10:00:00", 2),
        ("Tijdstempel", "14-9-2027 10:00:00", 4),
        ("Timestamp", "2027/09/14 7:30:00 PM AST", None),
        ("Tidstämpel", "2027/09/14 11:30:00 em CET", None),
        ("Timestamp", "2027-09-14", None),
        ("Timestamp", "Tuesday", None),
        ("Timestamp", "", None),
    ],
)
def test_a_time_is_read_or_goes_to_review(room, title, time, score):
    room.write("quizzes/q.toml", f"due = 2027-09-14T17:00:00-04:00\nlate_penalty = 0.5\n{QUIZ}")
    room.build()
    answers = ",".join(room.keys("001").values())
    sheet = graded(room, "form.csv", f'{title},id,1a,1b,1c\n"{time}",001,{answers}')
    assert (sheet.status, sheet.score) == (("graded", score) if score else ("review", 4))


def test_a_time_that_cannot_be_read_does_no_harm_without_a_penalty(built):
    assert graded(built, "form.csv", "Timestamp,id,1a,1b,1c\nTuesday,001,1,2,A").status == "graded"


@pytest.mark.parametrize(
    ("name", "start", "line", "times"),
    [
        ("001.txt", "", "Answer 1a: 1\n", 200_000),
        ("001.txt", "", "x" * 100 + "\n", 15_000),
        ("a.csv", "student_id,part,answer\n", "001,1a,1\n", 1_200_000),
        ("a.csv", "student_id,part,answer\n", "\n", 300_000),
        ("001.ipynb", '{"cells": [', "{},", 1_100_000),
    ],
    ids=["text", "characters", "table", "rows", "notebook"],
)
def test_what_is_past_a_limit_is_refused(built, name, start, line, times):
    result = built.run("grade", "q", built.write(name, start + line * times))
    assert "at most" in result.out + result.err
    assert built.sheet("001").score is None
