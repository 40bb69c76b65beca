import json
import subprocess
import sys

import pytest

from quizgen.cli.terminal import say_table
from tests.courses import rows, run


def test_the_demo_really_grades_every_sort_of_answer(tmp_path):
    result = run(tmp_path, "demo")
    assert result.status == 0, result.err
    grades = tmp_path / "build/demo/build/week01/grades"
    sheets = rows(grades / "grades.csv")
    assert {row["status"] for row in sheets} == {"graded", "review", "missing"}
    assert [row["score"] == row["max_score"] for row in sheets[:3]] == [True, True, False]
    reasons = {row["reason"] for row in rows(grades / "answers.csv")}
    assert reasons >= {"mistake", "blank", "not_sufficient", "written", "manual"}
    assert run(tmp_path, "demo").status == 0
    assert rows(grades / "grades.csv") == sheets


def test_init_and_demo_overwrite_nothing(tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\n7,Mine\n")
    (tmp_path / ".gitignore").write_text("notes\n")
    assert run(tmp_path, "demo", ".").status == 1
    assert run(tmp_path, "init", ".").status == 0
    assert run(tmp_path, "init", ".").status == 1
    assert (tmp_path / "roster.csv").read_text() == "id,name\n7,Mine\n"
    assert {"notes", "records.sqlite*", "build/"} <= {
        *(tmp_path / ".gitignore").read_text().split()
    }


def test_list_filters(room):
    def listed(*arguments):
        return {each["id"]: each for each in json.loads(room.run("list", "--json", *arguments).out)}

    assert listed()["intro/capture-recapture"]["cases"] == ["plain", "tie", "zero"]
    assert list(listed("--topic", "own")) == ["own/sums"]
    assert list(listed("POND", "--tag", "hypergeometric")) == ["intro/capture-recapture"]


def test_a_broken_exercise_is_reported_and_hides_no_other(room):
    room.write("problem_bank/own/draft.py", "def (")
    result = room.run("list", "--topic", "own")
    assert (result.status, result.out.split()[0]) == (1, "own/sums")
    assert "draft.py:1" in result.err


def test_judge_reads_standard_input_and_reports_bad_lines(tmp_path):
    case = {"id": "x", "kind": "number", "key": "1/3", "answer": "2/6"}
    result = run(tmp_path, "judge", "-", typed=f"oops\n\n{json.dumps(case)}\n")
    verdict = json.loads(result.out)
    assert (verdict["id"], verdict["verdict"], verdict["read_as"]) == ("x", "correct", "2/6")
    assert (result.status, "line 1" in result.err) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["build", "quizzes/none.toml"], 1, "quizzes/q.toml"),
        (["build", "q", "--only", "html"], 2, "notebook"),
        (["build", "q", "--roster", "none.csv"], 1, "none.csv"),
        (["grade", "q", "none.zip"], 1, "none.zip"),
        (["grade", "week01", "roster.csv"], 1, "quizgen build"),
        (["mark", "q", "001", "9z", "1"], 1, "1a, 1b, 1c"),
        (["mark", "q", "999", "1a", "1"], 1, "999"),
        (["mark", "q", "001", "1a"], 2, "score"),
        (["preview", "own/none"], 1, "quizgen list"),
        (["judge", "none.jsonl"], 1, "none.jsonl"),
        (["nonsense"], 2, "nonsense"),
    ],
)
def test_errors_name_the_place(built, arguments, status, words):
    result = built.run(*arguments)
    assert result.status == status
    assert words in result.err


def test_a_correction_waits_for_consent(built):
    built.hand_in("001", built.keys("001"))
    assert "1a: 1/1 -> 0/0" in built.run("void", "q", "1a").out
    assert built.sheet("001").score == 4
    built.run("void", "q", "1a", typed="y\n")
    assert built.sheet("001").score == 3


def test_grade_says_what_needs_review_and_show_tells_the_history(built):
    out = built.run("grade", "q", built.table("001", {"1a": "(\x1b[2J5"})).out
    assert "1 in review" in out
    assert "001  1a" in out
    built.run("mark", "q", "001", "1a", "0.5", "--reason", "Appeal", "--marker", "Kim")
    shown = built.run("show", "q", "ann example").out
    for text in ("Find $a + b$", built.keys("001")["1a"], "0.5/1", "Appeal", "Kim", "table0.csv"):
        assert text in shown
    assert "\x1b" not in out + shown


def test_starting_imports_nothing_heavy():
    code = "import sys, quizgen.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    assert not {"numpy", "sympy", "nbformat", "typst", "flask", "jinja2"} & set(loaded.split())


def test_a_command_closes_the_records(built):
    code = "import gc, quizgen.cli\ntry: quizgen.cli.main()\nfinally: gc.collect()"
    command = [sys.executable, "-W", "always::ResourceWarning", "-c", code, "show", "q", "001"]
    result = subprocess.run(command, cwd=built.root, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_outside_a_course_the_error_says_so(tmp_path):
    assert "is not a course" in run(tmp_path, "build", "week01").err


def test_a_score_may_have_a_decimal_comma(built):
    built.hand_in("001", {"1a": "7"})
    built.run("mark", "q", "001", "1a", "0,5")
    assert built.sheet("001").score == 0.5


def test_tables_line_up_with_wide_and_combining_characters(capsys):
    say_table([("示例", "1"), ("Zoe\u0308", "2"), ("Sammy", "3")])
    assert capsys.readouterr().out == "示例   1\nZoe\u0308    2\nSammy  3\n"


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("problem_bank/own/sums.py", "Add them.", "Add.", "own/sums"),
        ("problem_bank/own/sums.py", "def parts(self):", "def parts(", "own/sums"),
        ("quizzes/q.toml", '"Quiz"', '"Test"', "the quiz file"),
    ],
)
def test_grade_says_that_an_edit_awaits_amending(built, file, old, new, named):
    assert "amend" not in built.run("grade", "q").out
    built.edit(file, old, new)
    assert f"though {named} changed since. `quizgen amend q`" in built.run("grade", "q").out


def test_a_deferred_module_still_works_when_it_is_needed():
    code = (
        "import sys, quizgen.cli; quizgen.cli._defer('soupsieve'); import bs4\n"
        "assert 'soupsieve.css_parser' not in sys.modules\n"
        "print(bs4.BeautifulSoup('<p><b>x</b></p>', 'html.parser').select_one('p > b').text)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "x\n"
