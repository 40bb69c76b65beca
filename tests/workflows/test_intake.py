"""Slips that must not give a wrong grade, and ordinary runs that must ask nothing."""

import csv
import json
import shutil

import pytest

import quizgen
from quizgen.grading.intake import batches as intake
from quizgen.grading.state import quiz_state
from quizgen.model.submission import Response, Submission
from quizgen.tables.table import table_bytes
from tests.courses import QUIZ, Classroom, as_work, rows

IDS = [f"s{n}" for n in range(1, 7)]
NAMES = "Ada Example", "Hugo Sample", "Cy Madeup", "Di Fictive", "Ed Unreal", "Flo Dummy"


@pytest.fixture
def six(tmp_path):
    roster = "id,name\n" + "".join(f"{i},{name}\n" for i, name in zip(IDS, NAMES, strict=True))
    room = Classroom(tmp_path / "course", roster=roster)
    room.write("quizzes/r.toml", QUIZ)
    room.build()
    quizgen.build(room.course, "r", only=["notebook"])
    yield room
    room.course.close()


def keys(room, student, quiz="q"):
    return {p.label: p.key for _, p in quizgen.show(room.course, quiz, student).paper.parts()}


def table(room, name, answers):
    lines = [[who, *pair] for who, own in answers.items() for pair in own.items()]
    return room.write(name, table_bytes([["student_id", "part", "answer"], *lines]).decode())


def perfect(room, quiz="q", students=IDS):
    return table(room, f"{quiz}.csv", {each: keys(room, each, quiz) for each in students})


def scores(room):
    return [(sheet.status, sheet.score) for sheet in quizgen.grade(room.course, "q").sheets]


FULL = [("graded", 4)] * 6


def test_another_week_s_table_is_not_recorded_without_a_yes(six):
    assert six.run("grade", "q", perfect(six)).status == 0
    wrong = perfect(six, "r")
    with pytest.raises(quizgen.QuizgenError, match=r"lowers the marks of 6.*keys of r better"):
        quizgen.grade(six.course, "q", wrong)
    refused = six.run("grade", "q", wrong)
    assert (refused.status, "Ada Example  4/4 -> " in refused.out) == (1, True)
    stored = (six.root / "records.sqlite").read_bytes()
    assert six.run("grade", "q", wrong, "--dry-run").status == 0
    assert (six.root / "records.sqlite").read_bytes() == stored
    assert scores(six) == FULL
    assert six.run("grade", "q", wrong, typed="y\n").status == 0
    assert all(score < 4 for _, score in scores(six))


@pytest.mark.parametrize("students", [IDS, IDS[:1]])
def test_it_is_noticed_when_it_comes_first_and_for_one_student(six, students):
    wrong = perfect(six, "r", students)
    assert "keys of r better" in six.run("grade", "q", wrong).out
    assert {status for status, _ in scores(six)} == {"missing"}
    assert quizgen.grade(six.course, "q", wrong, yes=True).added == len(students)


def test_a_table_in_which_nothing_is_right_asks(six):
    marks = table(six, "marks.csv", {each: {"1a": "1", "1b": "0"} for each in IDS})
    assert "Hardly anything" in six.run("grade", "q", marks).out


def test_a_table_in_which_every_answer_is_blank_asks(six):
    empty = table(six, "empty.csv", {each: {"1a": "", "1b": ""} for each in IDS})
    assert six.run("grade", "q", empty).status == 1


def test_weak_work_and_resubmissions_ask_nothing(six):
    weak = {each: {"1a": "5", "1b": "7", "1c": keys(six, each)["1c"]} for each in IDS}
    assert six.run("grade", "q", table(six, "weak.csv", weak)).status == 0
    assert six.run("grade", "q", perfect(six)).status == 0
    worse = six.run("grade", "q", table(six, "worse.csv", {"s1": {"1a": "5", "1b": "7"}}))
    assert (worse.status, "s1  Ada Example  4/4 -> 1/4" in worse.out) == (0, True)


def test_ready_made_submissions_are_planned_and_then_recorded(six):
    answers = tuple(Response(*pair) for pair in keys(six, "s1").items())
    batch = intake.Batch([Submission(source="typed", student="s1", responses=answers)])
    planned = intake.plan(quiz_state(six.course, "q"), batch)
    assert ([move.after.score for move in planned.moves], planned.slips) == ([4], ())
    assert six.sheet("s1").status == "missing"
    assert intake.record(quiz_state(six.course, "q"), batch).moves == planned.moves
    assert six.sheet("s1").score == 4


def test_nothing_written_for_staff_counts_under_any_name(six):
    six.build(only=["key"])
    six.hand_in("s1", {"1a": "5"})
    quizgen.feedback(six.course, "q")
    before = scores(six)
    staff = [
        "keys/s1.ipynb",
        "keys/s2.pdf",
        "keys/table.pdf",
        "keys/answers.csv",
        "keys/variants.jsonl",
    ]
    staff += ["grades/feedback/s1.html", "grades/feedback/s1.pdf", "grades/report.html"]
    sources = [six.output / name for name in (*staff, "grades/grades.csv", "grades/answers.csv")]
    sources.append(quizgen.gradebook(six.course, out=six.root / "term.csv", force=True).path)
    folder = six.root / "in/s2"
    folder.mkdir()
    for number, source in enumerate(sources):
        shutil.copy(source, folder / f"mine{number}{source.suffix}")
    saved = [list(row.values())[::-1] for row in rows(six.output / "keys/answers.csv")]
    titles = ["Source", "Answer", "Part", "Student ID"]
    (folder / "saved.xlsx").write_bytes(table_bytes([titles, *saved], xlsx=True))
    (folder / "spaced.csv").write_bytes(sources[3].read_bytes().replace(b" ", "\xa0".encode()))
    with (folder / "saved.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([titles, *saved])
    results = quizgen.grade(six.course, "q", folder)
    assert (len(results.skipped), results.intake.new) == (len(sources) + 3, ())
    assert scores(six) == before

    tried = six.run("grade", "q", folder / "saved.csv", "--dry-run")
    assert (tried.out.count("4/4"), scores(six)) == (6, before)
    quizgen.grade(six.course, "q", as_work(six.output / "keys/answers.csv"))
    assert scores(six) == FULL


@pytest.mark.parametrize("options", [["--pen"], []])
def test_a_marking_sheet_is_refused(six, options):
    six.hand_in("s1", {"1a": "(("})
    assert six.run("review", "export", "q", *options, "--out", "pen.csv").status == 0
    refused = six.run("grade", "q", "pen.csv", "--yes")
    assert (refused.status, "review merge" in refused.err) == (1, True)


def test_another_quiz_s_notebook_and_an_empty_file_move_no_mark(six):
    quizgen.grade(six.course, "q", perfect(six))
    other = (six.root / "build/r/students/s1.ipynb").read_text(encoding="utf-8")
    files = [
        six.write("in/s1.ipynb", other.replace('"Answer 1a: "', '"Answer 1a: 5"')),
        six.write("in/s2.ipynb", ""),
        six.write("in/s4-1-data.csv", "x,y\n1,2\n"),
        six.output / "students/s3.ipynb",
        six.write("in/notes.docx", "no text"),
    ]
    results = quizgen.grade(six.course, "q", *files)
    reasons = " ".join(why for _, why in results.skipped)
    assert all(word in reasons for word in ("another quiz, r", "empty", "kind of file"))
    assert (results.added, scores(six)) == (0, FULL)


def test_a_form_row_with_one_student_s_id_and_another_s_name(six):
    quizgen.grade(six.course, "q", perfect(six))
    form = "Student ID,Name,1a,1b,1c\ns1,Hugo Sample,1,2,A\ns3,Cy,1,2,A\ns4,Didi F.,1,2,A\n"
    quizgen.grade(six.course, "q", six.write("form.csv", form), yes=True)
    assert [status for status, _ in scores(six)][:4] == ["review", "graded", "graded", "graded"]
    assert six.sheet("s1").doubts[0].reason == "other_name"


def test_an_id_changed_in_the_class_notebook_after_the_work_was_done(six):
    from quizgen.render.notebook.kernel import pool_index

    six.build(class_notebook=True)
    state = quiz_state(six.course, "q")
    pool = {int(holder): issue.code for holder, issue in state.current("pool").items()}
    codes = [pool[number] for number in sorted(pool)]
    own = codes[pool_index("s1", len(codes))]
    blank = json.dumps(json.loads((six.output / "class.ipynb").read_text(encoding="utf-8")))

    def hand_in(code):
        text = blank.replace('STUDENT_ID = \\"\\"', 'STUDENT_ID = \\"s1\\"')
        for _, part in list(state.papers[code].parts())[:2]:
            label = f'"Answer {part.label}: '
            text = text.replace(f'{label}"', f'{label}{int(part.key) - 1} + 1"')
        quizgen.grade(six.course, "q", six.write("in/work.ipynb", text))
        return six.sheet("s1")

    assert hand_in(own).status == "graded"
    other = next(code for code in codes if code != own)
    assert f"fit paper {other} better" in hand_in(other).doubts[0].message
