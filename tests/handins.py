"""A small class with its papers, and ways to fill in their notebooks."""

import json
import zipfile

from quizgen.model.paper import Criterion, Heading, IssuedPart, Option, Paper, Variant
from quizgen.model.paper_codes import code_from
from quizgen.model.shown import shown
from quizgen.model.student import Student
from quizgen.render.look import Look
from quizgen.render.notebook.documents import key_notebook_text, notebook_text
from quizgen.submissions import IssuedPapers, read_submissions

HEADING = Heading(title="Quiz 1", course="STAT 000", instructions="Like so:\n\nAnswer 1a: 7")
ZOE = Student("0012345", "Zoë Exámple-Núñez", "zexample@example.edu", "", "zexample", "7001")
SAM = Student("0098761", "Sam Placeholder", "sam1@example.edu", "", "sam1", "7004", ("88004",))
TWIN = Student("0098762", "Sam Placeholder", "sam2@example.edu", "", "sam2", "7005", ("88005",))
STUDENTS = (ZOE, SAM, TWIN)
ANSWERS = {"1a": "40/3", "1b": "{39, 40}", "2a": "B", "2b": "First this.\n\nThen that."}


def _item(label, kind, key, **more):
    return IssuedPart(
        name=f"hidden-name-{label}",
        label=label,
        prompt=rf"Find $\Var(X)$ for part {label}.",
        instructions="Give it exactly.",
        points=1,
        space=3,
        answer={"kind": kind, "key": key},
        key=key,
        key_shown=f"hidden-key ${key}$",
        solution="hidden-solution",
        **more,
    )


def paper_for(holder, seed, series="own", quiz="week01"):
    first = Variant(
        slot="hidden-slot",
        number=1,
        problem="hidden/problem",
        case="hidden-case",
        title="Tagged fish",
        parameters={"N": "hidden-parameter"},
        data={"m": seed, "x": [0.5, 1.5] * 20, "lambda": 2},
        question=f"You tag $m = {seed}$ fish.",
        items=(_item("1a", "number", "40/3"), _item("1b", "set", "{39, 40}")),
    )
    options = (Option("hidden-no", "A", "No"), Option("hidden-yes", "B", "Yes"))
    second = Variant(
        slot="second",
        number=2,
        problem="hidden/other",
        case="",
        title="A proof",
        parameters={},
        data={"m": -seed},
        question="Let $X$ be uniform.",
        items=(
            _item("2a", "choice", "B", options=options),
            _item("2b", "written", "", rubric=(Criterion("hidden-step", 1.0),)),
        ),
    )
    code = code_from(seed * 987_654_321_987)
    return Paper(quiz=quiz, code=code, series=series, holder=holder, variants=(first, second))


PAPERS = {student.id: paper_for(student.id, seed) for seed, student in enumerate(STUDENTS, 11)}
VERSION = paper_for("A", 21, "version")
POOL = [paper_for(str(number), 31 + number, "pool") for number in range(8)]
LAST_WEEK = paper_for(ZOE.id, 51, quiz="week00")
ROLL = IssuedPapers(
    "week01",
    STUDENTS,
    {paper.code: paper for paper in (*PAPERS.values(), VERSION, *POOL)},
    {LAST_WEEK.code: "week00"},
)
LOOK = Look(macros=(("Var", r"\operatorname{Var}"),))


def issued(student=ZOE, paper=None, key=False):
    paper = paper or PAPERS[student.id]
    if key:
        return loaded(key_notebook_text(LOOK, HEADING, paper, student))
    return loaded(notebook_text(LOOK, HEADING, shown(paper), student))


def loaded(text):
    """A notebook with each cell's source as one string."""
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return notebook


def cell_of(notebook, start):
    return next(cell for cell in notebook["cells"] if cell["source"].startswith(start))


def filled(notebook=None, answers=ANSWERS):
    notebook = notebook or issued()
    for label, text in answers.items():
        cell_of(notebook, f"Answer {label}:")["source"] += text
    return notebook


def new_cell(source, printed=None):
    """Markdown, or with `printed` a code cell."""
    if printed is None:
        return {"cell_type": "markdown", "metadata": {}, "source": source}
    outputs = [{"output_type": "stream", "name": "stdout", "text": printed}] if printed else []
    return new_cell(source) | {"cell_type": "code", "execution_count": None, "outputs": outputs}


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def save_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return path


def read(*paths, papers=ROLL):
    return list(read_submissions(paths, papers))


def read_one(folder, content, name="work.ipynb", papers=ROLL):
    (submission,) = read(save(folder / name, content), papers=papers)
    return submission


def texts(submission):
    return {
        response.label: response.text for response in submission.responses if not response.blank
    }


def doubts(submission):
    """The reasons: those about all of it, then `label reason` for single parts."""
    parts = [f"{r.label} {r.doubt.reason}" for r in submission.responses if r.doubt]
    return [doubt.reason for doubt in submission.doubts] + parts
