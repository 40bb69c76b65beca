"""A mark by hand means the same through the command, Python, a spreadsheet and the desk."""

import csv
from contextlib import closing

import pytest

import quizgen
from quizgen import QuizgenError
from tests.courses import rows
from tests.web.desk.visits import Visitor, mark_of, seen_parts


def by_command(room, label, score):
    return room.run("mark", "q", "001", label, score).status == 0


def by_python(room, label, score):
    try:
        quizgen.mark(room.course, "q", "001", label, score)
    except QuizgenError:
        return False
    return True


def by_spreadsheet(room, label, score):
    path = room.root / "pen.csv"
    path.unlink(missing_ok=True)
    quizgen.review_export(room.course, "q", pen=True, out=path)
    (row,) = (each for each in rows(path) if each["student_id"] == "001")
    row[next(title for title in row if title.startswith(label))] = score
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row.keys(), row.values()])
    result = room.run("review", "merge", "q", path)
    return result.status == 0 and "conflict" not in result.out


def by_desk(room, label, score):
    desk = Visitor(room)
    with closing(desk.opened):
        shown = desk.review(part=label, student="001")
        return bool(seen_parts(shown)) and desk.mark(shown, score=score).status_code == 200


def by_grid(room, label, score):
    desk = Visitor(room)
    with closing(desk.opened):
        return desk.enter(desk.row("001"), label, score).status_code == 200


@pytest.mark.parametrize("give", [by_command, by_python, by_spreadsheet, by_desk, by_grid])
def test_every_way_of_marking_gives_the_same_grades(built, give):
    def scores():
        return [built.grades()["001"][column] for column in ("1a", "1b", "1c", "score")]

    built.hand_in("001", {"1a": "(50", "1b": "100", "1c": built.keys("001")["1c"]})
    quizgen.mark(built.course, "q", "001", "1a", retype="50")
    assert scores() == ["0", "2", "1", "3"], "1b follows through from the retyped 1a"

    assert give(built, "1a", 0.5)
    assert scores() == ["0.5", "2", "1", "3.5"]
    assert mark_of(built, "001", "1a").retyped == "50"

    assert not give(built, "1b", 2.5)
    assert give(built, "1b", 0.25)
    assert give(built, "1b", 1.99995)
    assert scores() == ["0.5", "2", "1", "3.5"]

    quizgen.excuse(built.course, "q", "001")
    assert not give(built, "1c", 0)
    quizgen.excuse(built.course, "q", "001", undo=True)
    assert scores() == ["0.5", "2", "1", "3.5"]
