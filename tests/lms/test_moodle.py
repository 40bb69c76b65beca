"""Downloads from a real Moodle. Its zips keep their names, and get this course's work."""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest

import quizgen
from quizgen.course.students.roster import read_roster
from tests.courses import QUIZ, Classroom

FILES = Path(__file__).parent / "moodle"
ADA, ZOE, SAM1, SAM2, LI = CLASS = ["0012345", "0012346", "0012347", "0012348", "li@example.edu"]
NUMBERS = {"1": ADA, "3": ZOE, "2": SAM1, "5": SAM2, "4": LI}
ANONYMOUS = {"9": ADA, "10": ZOE, "7": SAM1, "8": SAM2, "6": LI}
LATE = 'due = "2026-12-31 14:00"\nlate_penalty_per_day = 0.25\n'
GERMAN = {
    "Participant ": "Teilnehmer/in",
    ",Yes,": ",Ja,",
    ",No,": ",Nein,",
    ",100.00,": ',"100,00",',
}
GERMAN |= {"Saturday, 2 January 2027, 1:31 PM": "Samstag, 2. Januar 2027, 13:31"}


def sample(name):
    return (FILES / name).read_text("utf-8-sig")


def translated(name):
    """With titles that are no language's, and German cells."""
    titles, rest = sample(name).split("\n", 1)
    for english, german in GERMAN.items():
        rest = rest.replace(english, german)
    kept = (t.replace("Assignment", "Aufgabe").replace("Real", "Punkte") for t in titles.split(","))
    return (
        ",".join(t if "(Punkte)" in t else f"Spalte {chr(97 + n)}" for n, t in enumerate(kept))
        + f"\n{rest}"
    )


@pytest.fixture
def room(tmp_path):
    room = Classroom(
        tmp_path / "course", LATE + QUIZ.replace("Quiz", "Quiz 1"), sample("grades.csv")
    )
    room.build()
    return room


def download(room, name, owners, note=None):
    """The real zip, with right answers in place of each piece of work."""
    path = room.root / name
    with zipfile.ZipFile(FILES / name) as real, zipfile.ZipFile(path, "w") as ours:
        for member in real.namelist():
            text, student = real.read(member).decode(), owners.get(member.split("_")[1])
            if "Sorry" in text:
                text = note or text
            elif student:
                lines = [f"Answer {label}: {key}" for label, key in room.keys(student).items()]
                if owners is not NUMBERS:
                    lines.insert(0, f"Paper code: {room.paper(student).code}")
                cell = {"cell_type": "markdown", "source": "\n".join(lines)}
                text = json.dumps({"cells": [cell]}) if member.endswith("nb") else "<p>".join(lines)
            ours.writestr(member, text)
    return path


def results(room):
    return [(room.sheet(each).status, room.sheet(each).score) for each in CLASS]


def fill(room, text, *options):
    result = room.run(
        "gradebook", "q", "--into", room.write("lms.csv", text), "--out", "up.csv", *options
    )
    written = (room.root / "up.csv").read_text("utf-8") if result.status == 0 else ""
    return list(csv.reader(io.StringIO(written)))[1:], " ".join((result.out + result.err).split())


def graded(room):
    quizgen.grade(room.course, "q", download(room, "all.zip", NUMBERS), FILES / "worksheet-all.csv")


@pytest.mark.parametrize("way", ["path", "roster", "folder", "translated"])
def test_the_worksheet_gives_times_and_tells_namesakes_apart(room, way):
    work = download(room, "all.zip", NUMBERS)
    sheet = room.write(
        "in/w.csv", (translated if way == "translated" else sample)("worksheet-all.csv")
    )
    if way == "folder":
        arguments = [work.rename(sheet.with_name("all.zip")).parent]
    else:
        arguments = [work, *(["--roster"] if way == "roster" else []), sheet]
    for _ in range(2):
        assert room.run("grade", "q", *arguments).status == 0
        assert results(room) == [("graded", 2)] * 5
    assert room.run("show", "q", ADA).out.count("Time from the LMS") == 1


def test_a_worksheet_may_follow_its_zip(room):
    first = room.run("grade", "q", download(room, "all.zip", NUMBERS))
    assert "worksheet" in first.out + first.err
    quizgen.grade(room.course, "q", FILES / "worksheet-all.csv", yes=True)
    assert room.sheet(ADA).score == 2


def test_a_time_that_cannot_be_read_goes_to_review(room):
    sheet = room.write("w.csv", sample("worksheet-all.csv").replace("January", "Smarch", 1))
    quizgen.grade(room.course, "q", download(room, "all.zip", NUMBERS), sheet)
    assert results(room)[:2] == [("review", 4), ("graded", 2)]


@pytest.mark.parametrize(
    ("note", "status"),
    [
        ("Here is my quiz, 2 days late. Thanks!", "graded"),
        ("Entschuldigung, ich war krank.", "graded"),
        ("Sorry, 1a is 53", "review"),
        ("Sorry, I meant the other one", "review"),
        ("Sorry! It is A", "review"),
        ("Sorry, it is neither", "review"),
        ("Sorry <img src='work.png'>", "review"),
    ],
)
def test_a_note_beside_good_work(room, note, status):
    quizgen.grade(room.course, "q", download(room, "all.zip", NUMBERS, note), on_time=True)
    assert room.sheet(ZOE).status == status


@pytest.mark.parametrize(
    ("note", "status"),
    [("Sorry it is late!", "graded"), ("It is unbiased", "review"), (None, "review")],
)
def test_a_note_beside_a_blank_or_alone(room, note, status):
    room.write("in/Ada Example_1_assignsubmission_onlinetext/onlinetext.html", note or "Sorry!")
    if note:
        room.write("in/Ada Example_1_assignsubmission_file/a.txt", "Answer 1a: 5")
    quizgen.grade(room.course, "q", room.root / "in", on_time=True)
    assert room.sheet(ADA).status == status


@pytest.mark.parametrize("read", [sample, translated])
def test_an_anonymous_assignment(room, read):
    text = read("worksheet-blind.csv").replace("Teilnehmer/in", "Participant ")
    quizgen.grade(
        room.course, "q", download(room, "blind.zip", ANONYMOUS), room.write("w.csv", text)
    )
    quizgen.mark(room.course, "q", SAM1, "1b", 0)
    assert [row[2] for row in fill(room, text)[0]] == ["50", "50", "25", "50", "50"]
    made = quizgen.feedback_zip(room.course, "q", "moodle")
    assert [name.split("_")[1] for name in zipfile.ZipFile(made.path).namelist()] == list(ANONYMOUS)


@pytest.mark.parametrize("sheet", ["worksheet-all.csv", "worksheet-team.csv"])
def test_a_groups_number_is_no_participants(room, sheet):
    """Lab A is group 1 and Lab B group 2; Ada and one Sam are participants 1 and 2 elsewhere."""
    quizgen.grade(room.course, "q", FILES / "worksheet-all.csv")
    done = quizgen.grade(room.course, "q", download(room, "team.zip", {"1": ZOE}), FILES / sheet)
    zoe, nothing = ("graded", 2) if "team" in sheet else ("review", 4), ("missing", None)
    assert results(room) == [nothing, zoe, nothing, nothing, nothing]
    assert ["Lab B" in each.submission.source for each in done.unmatched] == [True]
    quizgen.grade(room.course, "q", on_time=True)
    assert "group's name" in room.run("feedback", "q", "--zip", "moodle").err


def test_a_group_cannot_hand_in_for_an_outsider(room):
    work = download(room, "team.zip", {"1": LI})
    assert len(quizgen.grade(room.course, "q", work, FILES / "worksheet-team.csv").unmatched) == 2
    assert room.sheet(LI).status == "missing"


@pytest.mark.parametrize("read", [sample, translated])
def test_filling(room, read):
    graded(room)
    assert [row[4] for row in fill(room, read("worksheet-all.csv"))[0]] == ["50"] * 5
    rows, said = fill(room, read("worksheet-locked.csv"), "--yes")
    assert (rows, "locked" in said) == ([], True)
    rows, said = fill(room, read("grades.csv"), "--yes")
    assert (rows, "--out-of" in said) == ([], True)
    rows, _ = fill(room, read("grades.csv"), "--yes", "--out-of", 20)
    assert [row[6:8] for row in rows] == [["10", "-"]] * 5
    assert [row[-1] for row in fill(room, read("participants.csv"))[0]] == [*["50"] * 4, "", "50"]
    assert "is out of 100" in fill(room, read("worksheet-all.csv"), "--out-of", 20)[1]


def test_one_locked_grade_is_left_and_named(room):
    graded(room)
    rows, said = fill(room, sample("worksheet-all.csv").replace(",Yes,", ",No,", 1))
    assert [row[4] for row in rows] == ["", *["50"] * 4]
    assert f"gradebook for {ADA}." in said


@pytest.mark.parametrize("read", [sample, translated])
@pytest.mark.parametrize("name", ["grades.csv", "participants-id.csv", "participants.csv"])
def test_rosters_have_the_students_and_not_the_teacher(tmp_path, caplog, name, read):
    path = tmp_path / name
    path.write_text(read(name), "utf-8")
    students = read_roster(path)
    assert [each.name for each in students] == [
        "Ada Example",
        "Zoë O'Madeup",
        *["Sam Placeholder"] * 2,
        "明 李",
    ]
    assert [each.id for each in students] == CLASS or name == "participants.csv"
    assert ("teacher@example.edu" in caplog.text) == ("participants" in name)


def test_the_teacher_is_known_in_an_edited_list(tmp_path):
    lines = (f"Note,{line}" for line in sample("participants.csv").splitlines())
    (tmp_path / "p.csv").write_text("\n".join(lines), "utf-8")
    assert "Tess Teacher" not in [each.name for each in read_roster(tmp_path / "p.csv")]


def test_a_student_outside_all_groups_stays_if_known_or_listed_elsewhere(tmp_path):
    path = tmp_path / "p.csv"
    path.write_text(
        sample("participants.csv")
        .replace("Tess,Teacher,teacher@example.edu,\n", "")
        .replace('ada@example.edu,"Lab A"', "ada@example.edu,"),
        "utf-8",
    )
    assert len(read_roster(path)) == 4
    assert len(read_roster(path, known=["ada@example.edu"])) == 5
    assert len(read_roster(path, FILES / "worksheet-all.csv")) == 5


def test_the_feedback_zip_holds_back_what_mail_would(room):
    graded(room)
    room.hand_in(ZOE, {"1a": "(("})
    result = room.run("feedback", "q", "--zip", "moodle", "--out", "f.zip")
    assert "is still in review" in result.out
    with zipfile.ZipFile(room.root / "f.zip") as archive:
        assert archive.namelist()[0] == "adaexample_1_assignsubmission_file/q-feedback.pdf"
        assert [name.split("_")[1] for name in archive.namelist()] == ["1", "2", "5", "4"]
        assert archive.read(archive.namelist()[0]).startswith(b"%PDF")
    assert (
        "part of the course"
        in room.run("feedback", "q", "--zip", "moodle", "--out", "roster.csv").err
    )


def test_a_worksheet_reaches_those_who_wrote_on_paper(room):
    room.hand_in(SAM2, room.keys(SAM2))
    assert "--worksheet" in room.run("feedback", "q", "--zip", "moodle").err
    made = quizgen.feedback_zip(room.course, "q", "moodle", worksheet=FILES / "worksheet-all.csv")
    assert [name.split("_")[1] for name in zipfile.ZipFile(made.path).namelist()] == ["5"]
    with pytest.raises(quizgen.QuizgenError, match="whole group"):
        quizgen.feedback_zip(room.course, "q", "moodle", worksheet=FILES / "worksheet-team.csv")


def test_an_old_worksheet_does_not_date_newer_work(room):
    graded(room)
    newer = room.write("in/Ada Example_1_assignsubmission_file/a.txt", "Answer 1a: 5")
    quizgen.grade(room.course, "q", newer, FILES / "worksheet-all.csv")
    assert [doubt.reason for doubt in room.sheet(ADA).doubts] == ["late_by_unknown"]
