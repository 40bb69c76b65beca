import base64
import json
import re
import subprocess
import sys

import nbformat
import pytest
from jupyter_client import KernelManager
from msgspec.structs import replace
from nbclient import NotebookClient

from quizgen.model.errors import QuizgenError
from quizgen.model.figure import Figure, Series
from quizgen.model.shown import shown
from quizgen.model.student import Student
from quizgen.render.look import Look
from quizgen.render.notebook.documents import (
    class_notebook_text,
    key_notebook_text,
    notebook_text,
    validate_notebook,
)
from quizgen.render.notebook.kernel import answer, pool_index
from quizgen.submissions import IssuedPapers
from tests.handins import (
    ANSWERS,
    HEADING,
    LOOK,
    PAPERS,
    POOL,
    SAM,
    STUDENTS,
    ZOE,
    cell_of,
    doubts,
    filled,
    issued,
    loaded,
    new_cell,
    read,
    read_one,
    save,
    texts,
)

PAPER = PAPERS[ZOE.id]


@pytest.fixture(scope="module")
def run():
    """Runs a notebook's cells in a real kernel, with no names left from the last notebook."""
    manager = KernelManager()

    def execute(notebook):
        cells = [new_cell("%reset -f", ""), *notebook["cells"]]
        node = nbformat.from_dict(notebook | {"cells": cells})
        client = NotebookClient(node, km=manager, timeout=60)
        client.execute()
        client.kc.stop_channels()
        return dict(node) | {"cells": node.cells[1:]}

    yield execute
    manager.shutdown_kernel(now=True)


def for_the_class(student_id=""):
    notebook = loaded(class_notebook_text(LOOK, HEADING, [*map(shown, POOL)]))
    cell = cell_of(notebook, "STUDENT_ID")
    cell["source"] = cell["source"].replace('""', f'"{student_id}"')
    return notebook


def pool_paper(student):
    return POOL[pool_index(student.id, len(POOL))]


@pytest.mark.parametrize(("student", "key"), [(ZOE, False), (ZOE, True), (None, False)])
def test_notebooks_are_valid_and_repeatable(student, key):
    make, paper = (key_notebook_text, PAPER) if key else (notebook_text, shown(PAPER))
    text = make(LOOK, HEADING, paper, student)
    nbformat.validate(json.loads(text), version=4, version_minor=5)
    assert text == make(LOOK, HEADING, paper, student)
    assert "operatorname{Var}" in text


def test_only_a_key_gives_anything_away():
    for text in (json.dumps(issued()), json.dumps(for_the_class())):
        assert not re.search(r"hidden-|hidden/|40/3|39, 40", text)
    assert not any(student.id in json.dumps(for_the_class()) for student in STUDENTS)
    key = issued(key=True)
    assert cell_of(key, "Answer 1a")["source"] == "Answer 1a: 40/3"
    assert all(word in json.dumps(key) for word in ("hidden-solution", "hidden-step"))


def test_a_solution_s_figure_is_only_in_the_key():
    figure = Figure("The $L$ curve", "N", "L", (Series("line", ((0, 0), (1, 1))),))
    variant = PAPER.variants[0]
    parts = (replace(variant.items[0], figure=figure),)
    paper = replace(PAPER, variants=(replace(variant, items=parts),))
    assert "<img" not in json.dumps(issued(paper=paper))
    (drawing,) = re.findall(r"svg\+xml;base64,([\w+/=]+)", json.dumps(issued(ZOE, paper, key=True)))
    assert b"<svg" in base64.b64decode(drawing)


def test_names_and_ids_stay_text(tmp_path):
    student = Student("_a*b_", "O'Neil_&# <b>$x$ 李明\nAnswer 1a: 9")
    paper = replace(PAPER, holder=student.id)
    notebook = filled(issued(student, paper))
    assert r"O'Neil\_&# \<b\>\$x\$ 李明" in notebook["cells"][1]["source"]
    submission = read_one(
        tmp_path, notebook, papers=IssuedPapers("week01", [student], {paper.code: paper})
    )
    assert (submission.student, texts(submission), doubts(submission)) == (student.id, ANSWERS, [])


def test_a_course_s_template_is_checked_and_cannot_reach_a_key(tmp_path):
    look, path = Look(templates=tmp_path), tmp_path / "notebook.md"
    path.write_text("<< exercises[0].parts[0].key >>")
    with pytest.raises(QuizgenError, match=r"notebook\.md, line 1"):
        notebook_text(look, HEADING, shown(PAPER), ZOE)
    look, path = Look(templates=tmp_path / "a"), tmp_path / "a/notebook.md"
    save(path, '<< cell.answer("1a") >>')
    with pytest.raises(QuizgenError, match="part 1b needs exactly one cell"):
        notebook_text(look, HEADING, shown(PAPER), ZOE)
    look, path = Look(templates=tmp_path / "b"), tmp_path / "b/notebook.md"
    save(path, '<% include "shipped/notebook.md" %><% call cell.field(kind="x") %><% endcall %>')
    with pytest.raises(QuizgenError, match="Jupyter would refuse"):
        validate_notebook(notebook_text(look, HEADING, shown(PAPER), ZOE))


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        ("0.1 * 3 * 400 / 3", "40"),
        ("np.float64(1) / 3", "0.333333333333"),
        ("np.array([[1, 2], [3, 4.5]])", "[[1, 2], [3, 4.5]]"),
        ("{np.int64(40), 39}", "{39, 40}"),
        ("(Fraction(1, 3), 10**20)", "(1/3, 100000000000000000000)"),
        ("1 / 3 * sympy.Symbol('t')**2", "t**2/3"),
        ("sympy.exp(-1).evalf()", "0.367879441171"),
        ("sympy.Matrix([[sympy.pi, 0.5]])", "[[pi, 0.5]]"),
        ("'max(X)\\n+ 1'", "max(X) + 1"),
        ("...", ""),
    ],
)
def test_what_the_helper_prints(capsys, value, printed):
    names = {}
    exec("import numpy as np, sympy\nfrom fractions import Fraction", names)
    answer("1a", eval(value, names))
    assert capsys.readouterr().out == f"Answer 1a: {printed}\n"


@pytest.mark.parametrize("value", [float("nan"), len, {"a": None}, [1, None]])
def test_the_helper_warns_of_a_bad_value(capsys, value):
    answer("1a", value)
    out, err = capsys.readouterr()
    assert (out, err.startswith("Nothing was recorded for 1a")) == ("", True)


def test_computed_answers_in_a_real_kernel(tmp_path, run):
    notebook = issued()
    calls = 'answer("1a", m + sum(x) + lambda_)\nanswer("1b", len)\nprint("done")'
    notebook["cells"].insert(6, new_cell(calls, ""))
    notebook["cells"].append(new_cell('answer("2a", m)', ""))
    submission = read_one(tmp_path, run(notebook))
    assert texts(submission) == {"1a": "53", "1b": 'answer("1b", len)', "2a": "-11"}
    assert doubts(submission) == ["1b not_run"]


def test_the_class_notebook_in_a_real_kernel(tmp_path, run):
    notebook = filled(for_the_class(" 12345"), {"1b": "40"})
    at = notebook["cells"].index(cell_of(notebook, "Answer 1a"))
    notebook["cells"].insert(at, new_cell('answer("1a", m)', ""))
    saved, paper = run(notebook), pool_paper(ZOE)
    outputs = json.dumps([cell.get("outputs") for cell in saved["cells"]])
    assert paper.variants[0].question in outputs
    assert f"Paper code: {paper.code}" in outputs
    submission = read_one(tmp_path, saved)
    assert (submission.student, submission.code, doubts(submission)) == (ZOE.id, paper.code, [])
    assert texts(submission) == {"1a": str(paper.variants[0].data["m"]), "1b": "40"}

    copied = read_one(tmp_path, saved, "placeholdersam_7004_901_quiz.ipynb")
    assert (copied.student, copied.code, doubts(copied)) == (SAM.id, paper.code, ["other_id"])

    cell_of(saved, "STUDENT_ID")["source"] = f'STUDENT_ID = "{SAM.id}"'
    assert "several_papers" in doubts(read_one(tmp_path, saved))


def test_one_id_and_then_another(tmp_path, run):
    assert pool_paper(ZOE) != pool_paper(SAM)
    second = filled(for_the_class(SAM.id))
    both = run(second | {"cells": for_the_class(ZOE.id)["cells"] + second["cells"]})
    submission = read_one(tmp_path, both | {"cells": both["cells"][-len(second["cells"]) :]})
    assert (submission.student, doubts(submission)) == (SAM.id, ["several_papers"])


def test_answers_to_the_paper_of_an_earlier_id(tmp_path):
    def with_own_keys(paper):
        variant = paper.variants[0]
        parts = tuple(replace(part, key=paper.holder + "5") for part in variant.items)
        return replace(paper, variants=(replace(variant, items=parts),))

    papers = IssuedPapers("week01", STUDENTS, {paper.code: with_own_keys(paper) for paper in POOL})
    answers = dict.fromkeys(["1a", "1b"], pool_paper(ZOE).holder + "5")
    for student, expected in [(ZOE, []), (SAM, ["several_papers"])]:
        notebook = filled(for_the_class(student.id), answers)
        assert doubts(read_one(tmp_path, notebook, papers=papers)) == expected


def test_cleared_outputs_keep_the_paper(tmp_path):
    submission = read_one(tmp_path, filled(for_the_class(ZOE.id)))
    assert (submission.student, submission.code) == (ZOE.id, pool_paper(ZOE).code)
    assert (texts(submission), doubts(submission)) == (ANSWERS, [])


def test_a_class_notebook_with_no_id_asks_for_one(tmp_path, run):
    saved = run(for_the_class())
    assert "Enter your student ID" in json.dumps(saved["cells"][4]["outputs"])
    save(tmp_path / "class.ipynb", saved)
    assert [each.why for each in read(tmp_path)] == ["an untouched notebook"]


def test_the_class_notebook_needs_only_the_standard_library():
    cells = for_the_class(ZOE.id)["cells"]
    script = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    done = subprocess.run(
        [sys.executable, "-IS", "-Xutf8", "-"],
        input=script.encode(),
        capture_output=True,
        check=True,
    )
    assert pool_paper(ZOE).variants[0].question in done.stdout.decode()
