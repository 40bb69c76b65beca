"""Made-up classes to measure on."""

import json
import random
import re
from pathlib import Path

import quizgen
from quizgen.authoring.drawing import Request, draw
from quizgen.checker import from_data
from quizgen.model.paper import IssuedPart, Paper

QUIZ = "quizzes/bench.toml"


def pick_exercises(seed: int, count: int = 5) -> list[str]:
    return random.Random(seed).sample(quizgen.Course().bank().ids, count)


def source_of(exercise: str) -> Path:
    return quizgen.Course().bank().paths[exercise]


def make_course(root: Path, students: int, exercises: list[str], parts: int = 0) -> Path:
    """`parts` keeps only that many parts of each exercise."""
    quizgen.init(root).close()
    rows = (f"{n:07},Student {n},s{n}@example.edu,{'ABC'[n % 3]}\n" for n in range(students))
    (root / "roster.csv").write_text("id,name,email,section\n" + "".join(rows))
    problems = "".join(_problem(name, parts) for name in exercises)
    (root / QUIZ).write_text(f'title = "Quiz"\n{problems}')
    return root


def _problem(name: str, parts: int) -> str:
    exercise = quizgen.Course().bank()[name]
    drawn = draw(Request(exercise, exercise.case_named(None)), quizgen.Rng(0))
    kept = [part.name for part in drawn.parts[:parts]]
    return f'[[problem]]\nid = "{name}"\n' + (f"parts = {json.dumps(kept)}\n" if kept else "")


def papers_of(root: Path, most: int) -> list[Paper]:
    with quizgen.Course(root) as course:
        papers = course.records.papers("bench")
        return [papers[code] for code in list(papers)[:most]]


def hand_in(root: Path) -> Path:
    """Answer every notebook: 45% as the key, 20% in LaTeX, 25% mistaken, 10% blank."""
    folder, rng = root / "handed-in", random.Random(1)
    folder.mkdir()
    with quizgen.Course(root) as course:
        for paper in course.records.papers("bench").values():
            name = f"{paper.holder}.ipynb"
            notebook = json.loads((root / "build/bench/students" / name).read_text())
            parts = {part.label: part for _, part in paper.parts()}
            for cell in notebook["cells"]:
                if label := re.match(r"Answer (\w+):", "".join(cell["source"])):
                    cell["source"] = f"{label[0]} {typical_answer(parts[label[1]], rng)}"
            (folder / name).write_text(json.dumps(notebook, indent=1))
    return folder


def typical_answer(part: IssuedPart, rng: random.Random) -> str:
    luck, answer = rng.random(), from_data(part.answer)
    if luck < 0.1:
        return ""
    if part.by_hand:
        return "By the theorem. " * 20
    if luck < 0.35 and part.mistakes:
        return answer.typed(rng.choice(part.mistakes)["key"])
    if luck < 0.55 and not part.options:
        return f"${answer.check(part.key).read_latex}$"
    return part.key
