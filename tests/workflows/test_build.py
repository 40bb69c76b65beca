import shutil

import pytest

import quizgen
from quizgen import QuizgenError
from tests.courses import QUIZ, ROSTER, as_work, rows

ALL = ["pdf", "notebook", "key"]


def files(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("[!.]*.*")}


def test_the_outputs_are_as_documented_and_a_rebuild_has_the_same_bytes(room):
    room.build(only=ALL)
    first = files(room.output)
    each = {f"{d}/00{n}.{e}" for d in ("students", "keys") for n in "123" for e in ("pdf", "ipynb")}
    assert set(first) == each | {
        "print.pdf",
        "keys/table.pdf",
        "keys/answers.csv",
        "keys/variants.jsonl",
    }
    shutil.rmtree(room.root / "build")
    room.build(only=ALL)
    assert files(room.output) == first


def test_the_key_table_gets_full_marks(room):
    room.build(only=["key"])
    table = room.output / "keys/answers.csv"
    assert list(rows(table)[0]) == ["student_id", "part", "answer", "source"]
    tried = quizgen.grade(room.course, "q", table, dry_run=True)
    assert [sheet.score for sheet in tried.sheets] == [4, 4, 4]
    first = room.variants()[0]
    assert first["problem"] == "own/sums"
    assert first["parts"][0] == {
        "label": "1a",
        "name": "sum",
        "kind": "number",
        "key": str(sum(first["parameters"].values())),
    }


def test_no_key_reaches_a_student(built):
    text = (built.output / "students/001.ipynb").read_text()
    keys = built.keys("001")
    for secret in (f" {keys['1b']}", f"{{{keys['1a']}}}", "Add them", "difference"):
        assert secret not in text


def test_changing_the_roster_changes_nobodys_paper(built):
    before = files(built.output / "students")
    header, *lines = ROSTER.splitlines()
    built.write("roster.csv", "\n".join([header, "000,Aa Late,A", *reversed(lines)]))
    assert built.build().drawn == 1
    assert files(built.output / "students").items() > before.items()


def test_adding_a_problem_changes_nobodys_numbers_and_twice_draws_twice(room, tmp_path):
    twin = tmp_path / "twin"
    shutil.copytree(room.root, twin)
    room.build()
    extra = '[[problem]]\nid = "intro/capture-recapture"\n'
    (twin / "quizzes/q.toml").write_text(
        QUIZ.replace("[[", extra + "[[") + '[[problem]]\nid = "own/sums"'
    )
    with quizgen.Course(twin) as course:
        quizgen.build(course, "q", only=["notebook"])
        _, first, second = quizgen.show(course, "q", "001").paper.variants
    assert first.parameters == room.paper("001").variants[0].parameters != second.parameters


@pytest.mark.parametrize(
    ("name", "old", "new", "named"),
    [
        ("quizzes/q.toml", "Quiz", "Test", "the quiz file"),
        ("problem_bank/own/sums.py", "Double it", "Double IT", "own/sums"),
    ],
)
def test_a_change_stops_the_build_and_names_three_ways_on(built, name, old, new, named):
    before = files(built.output)
    built.edit(name, old, new)
    with pytest.raises(QuizgenError, match=rf"(?s){named} changed.*amend.*--redraw.*--as-recorded"):
        built.build()
    shutil.rmtree(built.output)
    built.build(as_recorded=True)
    assert files(built.output) == before


def test_recorded_papers_outlive_their_exercise(built):
    keys = built.keys("001")
    shutil.rmtree(built.root / "problem_bank")
    built.write("roster.csv", ROSTER + "004,Di Late,A\n")
    assert "004" in built.build(as_recorded=True).notes[0]
    assert built.hand_in("001", keys).score == 4


def test_old_papers_stay_gradable_after_a_redraw(built):
    old, keys = built.paper("001"), built.keys("001")
    built.build(redraw=True, only=["key"])
    assert built.paper("001").code != old.code
    assert built.keys("001") != keys
    assert built.hand_in("001", keys).doubts[0].reason == "no_paper_code"
    sheet = built.hand_in("001", keys, old.code)
    assert (sheet.status, sheet.score) == ("graded", 4)
    results = quizgen.grade(built.course, "q", as_work(built.output / "keys/answers.csv"))
    assert [(sheet.status, sheet.score) for sheet in results.sheets] == [("graded", 4)] * 3


def test_shared_versions_are_unnamed_and_graded_by_code(room):
    room.write("quizzes/q.toml", "versions = 2\n" + QUIZ)
    room.build(only=ALL)
    assert {p.name for p in room.output.glob("students/*.pdf")} == {
        "version-A.pdf",
        "version-B.pdf",
    }
    assert room.hand_in("001", {"1a": "1"}).status == "review"
    quizgen.assign(room.course, "q", "table0.csv", "001", paper="b")
    assert room.sheet("001").status == "graded"
    results = quizgen.grade(room.course, "q", as_work(room.output / "keys/answers.csv"))
    assert [sheet.score for sheet in results.sheets] == [4, 4, 4]


def test_a_latex_typo_names_the_exercise_and_records_nothing(room):
    room.edit("problem_bank/own/sums.py", '"Double it."', r'r"Double $\thetta$."')
    with pytest.raises(QuizgenError, match=r"(?s)sums.py:\d+: own/sums.*thetta"):
        room.build()
    room.edit("problem_bank/own/sums.py", "thetta", "theta")
    assert room.build().drawn == 3


def test_a_named_roster_is_the_class_for_grading_too(room):
    room.build(roster=room.write("other.csv", "id,name\n../x,Eve Dots\n"))
    assert [path.parent.name for path in room.root.rglob("*.ipynb")] == ["students"]
    room.hand_in("../x", room.keys("../x"))
    assert {name: row["score"] for name, row in room.grades().items()} == {"../x": "4"}


def test_a_shorter_roster_drops_nobody(built):
    before = files(built.output)
    built.build(roster=built.write("one.csv", "id,name\n002,Bob Sample\n"))
    assert files(built.output) == before
    built.build(roster=built.write("one.csv", "id,name\n009,Di Late\n"))
    (built.root / "one.csv").unlink()
    built.edit("roster.csv", "003,Cy Madeup,A\n", "")
    built.build()
    built.hand_in("001", built.keys("001"))
    quizgen.gradebook(built.course, out=built.root / "term.csv")
    assert [row["student_id"] for row in rows(built.root / "term.csv")] == ["001", "002", "009"]


@pytest.mark.parametrize(("head", "stem"), [("", "002"), ("versions = 2\n", "version-A")])
def test_one_students_files_are_reprinted_and_no_others(room, head, stem):
    room.write("quizzes/q.toml", head + QUIZ)
    room.build(only=ALL)
    before = files(room.output)
    for path in room.output.glob("students/*"):
        path.unlink()
    stamps = {path: path.stat().st_mtime_ns for path in room.output.rglob("[!.]*.*")}
    assert room.run("build", "q", "--student", "002").status == 0
    assert {path.name for path in room.output.glob("students/*")} == {
        f"{stem}.pdf",
        f"{stem}.ipynb",
    }
    assert files(room.output).items() <= before.items()
    assert {path: path.stat().st_mtime_ns for path in stamps} == stamps
    assert room.run("build", "q", "--student", "nobody").status == 1
