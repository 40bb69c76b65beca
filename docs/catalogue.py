"""Write docs/catalogue.md from the bank: `python docs/catalogue.py`."""

from itertools import groupby
from pathlib import Path

import quizgen
from quizgen.authoring.drawing import Request, draw

INTRODUCTION = """# Catalogue

The {count} exercises that ship with quizgen. The first case is the default, and the parts are that
case's; a dagger (†) marks one that a person marks. See one with `quizgen preview ID`, or browse
them in [the desk](desk.md). Chapters are those of Casella and Berger's *Statistical Inference*, and
minutes are for all parts. `python docs/catalogue.py` writes this page.
"""
CHAPTERS = (
    *("Probability", "Transformations and expectations", "Families of distributions"),
    *("Several random variables", "Random samples", "Data reduction", "Point estimation"),
    *("Testing", "Interval estimation", "Asymptotics", "Analysis of variance and regression"),
    "Regression models",
)
HEADER = "| id | title | chapter | level | minutes | cases | parts |"


def catalogue() -> str:
    bank = quizgen.Course(Path(__file__).parent).bank()
    exercises = [bank[name] for name in bank.ids]
    lines = [INTRODUCTION.format(count=len(exercises)), "## By chapter\n"]
    lines += ["| chapter | subject | exercises |", "|---|---|---|"]
    for number, subject in enumerate(CHAPTERS, 1):
        ids = (f"`{each.id}`" for each in exercises if each.chapter.split(".")[0] == str(number))
        lines.append(f"| {number} | {subject} | {', '.join(ids)} |")
    lines.append("")
    for topic, members in groupby(exercises, lambda exercise: exercise.topic):
        lines += [f"## {topic}\n", HEADER, "|---" * 7 + "|"]
        for exercise in members:
            parts = draw(Request(exercise, exercise.case_named(None)), quizgen.Rng(0)).parts
            names = ", ".join(part.name + "†" * (part.answer.kind == "written") for part in parts)
            cases = ", ".join(exercise.cases)
            facts = exercise.chapter, exercise.level, exercise.minutes
            about = " | ".join(str(fact or "") for fact in facts)
            lines.append(f"| `{exercise.id}` | {exercise.title} | {about} | {cases} | {names} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(catalogue(), encoding="utf-8")
