import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from quizgen.submissions import IssuedPapers
from quizgen.submissions.readers.answer_cells import NotebookCell, read_cells
from tests.handins import (
    ANSWERS,
    PAPERS,
    ROLL,
    STUDENTS,
    VERSION,
    ZOE,
    cell_of,
    doubts,
    filled,
    issued,
    new_cell,
    paper_for,
    read_one,
    texts,
)

BUT_1A = {label: text for label, text in ANSWERS.items() if label != "1a"}


def stripped(cells):
    return [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in cells]


def one_cell(cells, joint="\n\n"):
    return joint.join(cell["source"] for cell in cells)


def without_seals(cells):
    return [
        cell | {"source": cell["source"].partition("-->")[2] or cell["source"]} for cell in cells
    ]


def split_at_labels(cells):
    for cell in cells:
        label, colon, rest = cell["source"].partition(":")
        if label.startswith("Answer"):
            yield from (cell | {"source": label + colon, "id": "new"}, cell | {"source": rest})
        else:
            yield cell


EDITS = {
    "stripped": stripped,
    "duplicated": lambda cells: [twin for cell in cells for twin in (cell, cell)],
    "reversed": lambda cells: cells[::-1],
    "all code": lambda cells: [cell | {"cell_type": "code"} for cell in cells],
    "all raw": lambda cells: [cell | {"cell_type": "raw"} for cell in cells],
    "all markdown": lambda cells: [cell | {"cell_type": "markdown"} for cell in cells],
    "merged": lambda cells: [new_cell(one_cell(cells))],
    "merged into code": lambda cells: [new_cell(one_cell(cells, "\n"), "")],
    "split": lambda cells: list(split_at_labels(cells)),
    "crlf": lambda cells: [c | {"source": c["source"].replace("\n", "\r\n")} for c in cells],
    "with a blank copy": lambda cells: cells + issued()["cells"],
    "only the answers": lambda cells: [cells[1], *(c for c in cells if "answer" in c["id"])],
    "endless loop": lambda cells: [new_cell("while True: pass", ""), *cells],
    "huge output": lambda cells: [new_cell("f()", ["x" * 99 + "\n"] * 300_000), *cells],
    "copied from the screen": lambda cells: [
        new_cell(one_cell(without_seals(cells[1:])).replace("`", ""))
    ],
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_notebook_is_the_same_work(tmp_path, edit):
    clean = read_one(tmp_path, filled())
    assert (clean.student, clean.code, texts(clean)) == (ZOE.id, PAPERS[ZOE.id].code, ANSWERS)
    assert not doubts(clean)
    edited = read_one(tmp_path, {"cells": EDITS[edit](filled()["cells"])}, "Untitled (2).ipynb")
    assert replace(edited, source=clean.source, origin=clean.origin) == clean


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["work.ipynb", "work.ipynb.json", "work.txt"])
def test_encodings_and_extensions(tmp_path, encoding, name):
    data = json.dumps(filled(), ensure_ascii=False).encode(encoding)
    assert texts(read_one(tmp_path, data, name)) == ANSWERS


def test_format_3_is_upgraded(tmp_path):
    old = nbformat.writes(nbformat.from_dict(filled()), version=3)
    assert "worksheets" in old
    assert texts(read_one(tmp_path, old)) == ANSWERS


def with_1a(source, *below):
    notebook = filled(answers=BUT_1A)
    cell = cell_of(notebook, "Answer 1a")
    cell["source"] = source
    at = notebook["cells"].index(cell) + 1
    notebook["cells"][at:at] = below
    return notebook


@pytest.mark.parametrize(
    "form",
    [
        "Answer 1a:@",
        "**Answer 1a:** @",
        "**Answer 1a**: @",
        "**Answer 1a: @**",
        "***Answer 1a:*** @",
        "__Answer 1a:__ @",
        "*Answer 1a:* @",
        "**Answer 1a:** **@**",
        "Answer **1a**: @",
        "<b>Answer 1a:</b> @",
        "<b>Answer 1a: @</b>",
        "### Answer 1a: @",
        "> - answer 1(A) : @",
        "* ANSWER 1 a：@",
        "Answer\xa01a:\xa0@",
        "Answer to part 1.a: @",
        "Answer 1a:\n@",
        "Answer 1a:\n\n@\n\n---\n",
        "Answer 1a: `@`",
        "Answer 1a:\n```python\n@\n```",
        "Some working first.\n\nAnswer 1a: @<br>",
        "So we are done. Answer 1a: @",
    ],
)
def test_ways_to_write_a_label(tmp_path, form):
    submission = read_one(tmp_path, with_1a(form.replace("@", "2*x**2*y_1")))
    assert (texts(submission)["1a"], doubts(submission)) == ("2*x**2*y_1", [])


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("$$\n\\frac{1}{2}\n$$", "$$ \\frac{1}{2} $$"),
        ("(min(X),\n max(X))", "(min(X), max(X))"),
        ("10*4/3\n= 40/3", "10*4/3 = 40/3"),
        ("(0, 1]", "(0, 1]"),
        ("5![2](3)", "5![2](3)"),
    ],
)
def test_a_formula_may_run_over_lines(tmp_path, typed, read):
    submission = read_one(tmp_path, with_1a(f"Answer 1a: {typed}"))
    assert (texts(submission)["1a"], doubts(submission)) == (read, [])


CALL = 'answer("1a", %s)'
BLANK = "Answer 1a: "


@pytest.mark.parametrize(
    ("cells", "reason", "kept"),
    [
        (["40/3"], "label_missing", "40/3"),
        ([""], "label_missing", ""),
        (["Answer 1a 40/3"], "label_missing", "Answer 1a 40/3"),
        ([BLANK, new_cell("40/3")], "beside_label", "40/3"),
        (["40/3\nAnswer 1a:"], "beside_label", "40/3"),
        ([BLANK, new_cell("40/3", "13.3")], "beside_label", "40/3"),
        ([BLANK + "![image.png](attachment:image.png)"], "image", "[picture]"),
        ([BLANK + '<img src="data:image/png;base64,AAAA">'], "image", "[picture]"),
        ([BLANK + "40\n\nno, 41"], "several_lines", "40\nno, 41"),
        ([BLANK + "40", new_cell(BLANK + "41")], "two_answers", "40\n\n41"),
        ([BLANK + "1 1/2", new_cell(BLANK + "11/2")], "two_answers", "1 1/2\n\n11/2"),
        ([BLANK + "40", new_cell(CALL % "x", BLANK + "41\n")], "two_answers", "40\n\n41"),
        ([BLANK, new_cell(CALL % "x", "")], "not_run", CALL % "x"),
        ([BLANK, new_cell('print("Answer 1a:", x)', "")], "not_run", 'print("Answer 1a:", x)'),
        ([BLANK, new_cell(CALL % "41", BLANK + "40\n")], "not_run", "40\n\n41"),
        ([BLANK, new_cell(CALL % "10^2", BLANK + "8\n")], "caret", "8"),
        ([BLANK, new_cell("x = 10^2\n" + CALL % "x", BLANK + "8\n")], "caret", "8"),
        ([BLANK, new_cell(CALL % '"\\theta"', BLANK + "heta\n")], "backslash", "heta"),
        ([BLANK + "1" * 30_000], "too_long", "1" * 20_000),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_answer_that_may_be_lost_goes_to_review(tmp_path, cells, reason, kept):
    submission = read_one(tmp_path, with_1a(*cells))
    assert doubts(submission) == [f"1a {reason}"]
    assert texts(submission) == ANSWERS | {"1a": kept}


@pytest.mark.parametrize(
    ("cell", "read"),
    [
        (new_cell(CALL % '"x^2"', BLANK + "x^2\n"), "x^2"),
        (new_cell(CALL % 'r"\\theta"', BLANK + "\\theta\n"), "\\theta"),
        (new_cell(CALL % "0.50" + "  # not 2^-1", BLANK + "0.5\n"), "0.5"),
        (new_cell("f()", "working\nAnswer 1a: 7\nmore working\n"), "7"),
        (new_cell("# Answer 1a: 7\nx = 3", ""), "7"),
        (new_cell(f"# {CALL % 6}\n{CALL % 7}", BLANK + "7\n"), "7"),
    ],
)
def test_answers_from_code(tmp_path, cell, read):
    submission = read_one(tmp_path, with_1a(BLANK, cell))
    assert (texts(submission)["1a"], doubts(submission)) == (read, [])


def test_a_blank_is_a_blank_even_after_the_wording_is_amended(tmp_path):
    paper = PAPERS[ZOE.id]
    amended = replace(paper_for(ZOE.id, 99), code=paper.code)
    notebook = filled(answers=BUT_1A)
    submission = read_one(
        tmp_path, notebook, papers=IssuedPapers("week01", STUDENTS, {paper.code: amended})
    )
    assert (texts(submission), doubts(submission)) == (BUT_1A, [])
    assert (submission.responses[0].label, submission.responses[0].blank) == ("1a", True)


@pytest.mark.parametrize(
    "edit",
    [
        lambda source: source + "\n\n40/3",
        lambda source: source + " 40/3",
        lambda source: "40/3" + source,
        lambda source: source.replace("for part 1a.", "for part 1a. 40/3"),
    ],
)
def test_an_answer_typed_into_the_prompt(tmp_path, edit):
    notebook = filled(answers=BUT_1A)
    prompt = next(cell for cell in notebook["cells"] if "Part 1a" in cell["source"])
    prompt["source"] = edit(prompt["source"])
    submission = read_one(tmp_path, notebook)
    assert doubts(submission) == ["1a beside_label"]
    assert "40/3" in texts(submission)["1a"]


def test_answers_listed_at_the_end_without_labels(tmp_path):
    notebook = issued()
    notebook["cells"].append(new_cell("1a) 40/3\n1b) 40"))
    assert doubts(read_one(tmp_path, notebook)) == ["1a beside_label", "1b beside_label"]


def test_a_proof_goes_on_in_further_cells(tmp_path):
    notebook = filled()
    notebook["cells"].append(new_cell("By Answer 1a: it follows."))
    assert texts(read_one(tmp_path, notebook)) == ANSWERS | {
        "2b": "First this.\n\nThen that.\n\nBy Answer 1a: it follows."
    }


@pytest.mark.parametrize("typed", ["0012345", "12345", "\n0012345", "**ZExample**", "12345 (Zoë)"])
def test_a_shared_version_goes_by_the_id_typed_in(tmp_path, typed):
    notebook = filled(issued(None, VERSION))
    cell_of(notebook, "Student ID:")["source"] += typed
    submission = read_one(tmp_path, notebook)
    assert (submission.student, submission.code, doubts(submission)) == (ZOE.id, VERSION.code, [])


def test_work_with_no_id_keeps_its_answers(tmp_path):
    submission = read_one(tmp_path, filled(issued(None, VERSION)))
    assert (submission.student, doubts(submission)) == (None, ["unmatched"])
    assert texts(submission) == ANSWERS


def test_the_paper_is_known_without_its_heading(tmp_path):
    submission = read_one(tmp_path, {"cells": filled()["cells"][2:]})
    assert (submission.student, submission.code) == (ZOE.id, PAPERS[ZOE.id].code)


@pytest.mark.parametrize(
    "content",
    ["{", "[]", "null", '{"cells": 3}', '{"cells": [3]}', '{"worksheets": 1}', "[" * 9999],
)
def test_a_broken_notebook_puts_its_student_in_review(tmp_path, content):
    submission = read_one(tmp_path, content, "0012345.ipynb")
    assert (submission.student, doubts(submission)) == (ZOE.id, ["unreadable"])


def test_a_notebook_cut_short_still_says_whose_it_is(tmp_path):
    submission = read_one(tmp_path, json.dumps(filled())[:900])
    assert (submission.student, doubts(submission)) == (ZOE.id, ["unreadable"])


def test_half_a_character_can_be_stored(tmp_path):
    submission = read_one(tmp_path, with_1a("Answer 1a: 4\ud83d"))
    assert (texts(submission)["1a"], len(submission.id)) == ("4?", 12)


SCRAPS = st.sampled_from(
    ["\n", " ", "**", "`", '"', "#", "$", "(", "Answer 1a:", "Student ID:", "answer(", "Part 1b"]
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(SCRAPS | st.text(max_size=3)).map("".join), st.booleans())
def test_no_cell_makes_an_answer_vanish(source, code):
    cells = [NotebookCell(cell["source"]) for cell in filled()["cells"]]
    work = read_cells("work", [*cells, NotebookCell(source, code, (source,))], ROLL)
    found = {response.label: response.text for response in work.responses}
    assert all(text in found[label] for label, text in ANSWERS.items())
