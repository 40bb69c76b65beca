"""A quiz file's commonest settings as the boxes of a form show them, and back again."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, time
from math import isfinite
from typing import Any
from zoneinfo import ZoneInfo

import msgspec

from quizgen.course.editing import joined, split_problems, with_values
from quizgen.course.quizzes.quiz import QuizFile, QuizProblem, deadline
from quizgen.course.toml import explained
from quizgen.model.errors import QuizgenError


def _number(typed: str, label: str, per: int = 1) -> float:
    try:
        number = float(typed.removesuffix("%").replace(",", ".")) / per
    except ValueError:
        number = -1
    if not isfinite(number) or number < 0:
        raise QuizgenError(f"{label}: '{typed}' is not a number of 0 or more.")
    return int(number) if number.is_integer() else round(number, 12)


def _percent(typed: str, label: str) -> float:
    if (share := _number(typed, label, 100)) > 1:
        raise QuizgenError(f"{label}: give a percentage from 0 to 100.")
    return share


def _text(typed: str, label: str) -> str:
    return typed


def _time(typed: str, label: str) -> datetime:
    return deadline(typed, label)


_BOXES: dict[str, tuple[str, Callable[[str, str], object]]] = {
    "title": ("Title", _text),
    "date": ("Date", _text),
    "instructions": ("Instructions", _text),
    "answers": ("Answers", _text),
    "versions": ("Shared versions", _number),
    "due": ("Due", _time),
    "late_penalty": ("Late penalty", _percent),
    "late_penalty_per_day": ("Penalty a day", _percent),
    "online.opens": ("Opens", _time),
    "online.minutes": ("Time limit", _number),
    "online.tries": ("Tries", _number),
    "online.release": ("Marks held until", _time),
}


def file_in(text: str) -> QuizFile | None:
    """None if the form cannot show it, so that it must be edited as text."""
    try:
        file = msgspec.convert(tomllib.loads(text), QuizFile)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError):
        return None
    return file if len(split_problems(text)[1]) == len(file.problem) else None


def boxes_of(file: QuizFile, zone: str) -> dict[str, str]:
    boxes = {"online": "on" if file.online else ""}
    for name, (_, read) in _BOXES.items():
        value: Any = file
        for each in name.split("."):
            value = getattr(value, each, None)
        if not value:
            boxes[name] = ""
        elif read is _time:
            boxes[name] = _shown_time(value, name, zone)
        elif read is _text:
            boxes[name] = _tidy(str(value))
        else:
            boxes[name] = f"{value * (100 if read is _percent else 1):g}"
    boxes["answers"] = "choices" if file.answers == "choices" else ""
    for place, problem in enumerate(file.problem):
        boxes[f"points.{place}"] = f"{problem.points:g}" if problem.points else ""
    return boxes


def with_boxes(
    text: str, typed: Mapping[str, str], parts: Mapping[int, Sequence[str] | None], zone: str
) -> str:
    """Only a box that was changed touches the text. In `parts`, None means all of them."""
    if (file := file_in(text)) is None:
        return text
    shown = boxes_of(file, zone)
    new = {n: _tidy(typed[n]) for n in shown if n in typed and _tidy(typed[n]) != shown[n]}
    values: dict[str, object] = {"online": {}} if new.get("online") else {}
    for name, (label, read) in _BOXES.items():
        if name in new:
            values[name] = read(new[name], label) if new[name] else None
    if not typed.get("online", shown["online"]):
        values = {n: v for n, v in values.items() if not n.startswith("online.")} | {"online": None}
    settings, problems = before = split_problems(text)
    edited = [
        with_values(block, _problem_values(place, problem, new, parts))
        for place, (block, problem) in enumerate(zip(problems, file.problem, strict=True))
    ]
    after = with_values(settings, values), edited
    result = text if after == before else joined(*after)
    try:
        msgspec.convert(tomllib.loads(result), QuizFile)
    except msgspec.ValidationError as error:
        raise QuizgenError(explained(str(error), QuizFile)) from None
    return result


def with_problem(text: str, exercise: str, case: str | None, parts: Sequence[str] | None) -> str:
    if file_in(text) is None:
        raise QuizgenError("The quiz is being edited as text. Add the exercise there.")
    values = {"problem.id": exercise, "problem.case": case, "problem.parts": parts}
    return joined(text, [with_values("[[problem]]\n", values)])


def rearranged(text: str, place: int, to: int | None) -> str:
    """Move a problem, or with None remove it."""
    settings, problems = split_problems(text)
    moved = problems[place : place + 1]
    del problems[place : place + 1]
    if to is not None:
        problems[max(to, 0) : max(to, 0)] = moved
    return joined(settings, problems)


def _problem_values(
    place: int,
    problem: QuizProblem,
    new: Mapping[str, str],
    parts: Mapping[int, Sequence[str] | None],
) -> dict[str, object]:
    values: dict[str, object] = {}
    if (points := new.get(f"points.{place}")) is not None:
        label = f"Points for exercise {place + 1}"
        values["problem.points"] = _number(points, label) if points else None
    if place in parts:
        if parts[place] is not None and not parts[place]:
            raise QuizgenError(f"Exercise {place + 1}: tick at least one part, or remove it.")
        if {*(parts[place] or ())} != {*(problem.parts or ())}:
            values["problem.parts"] = parts[place]
    return values


def _shown_time(written: object, name: str, zone: str) -> str:
    try:
        moment = deadline(written, name, time.max if name == "due" else time.min)
    except QuizgenError:
        return ""
    if moment.tzinfo:
        moment = moment.astimezone(ZoneInfo(zone) if zone else None)
    return f"{moment:%Y-%m-%dT%H:%M}"


def _tidy(typed: str) -> str:
    return "\n".join(typed.strip().splitlines())
