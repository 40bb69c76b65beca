from dataclasses import replace
from datetime import UTC, datetime

import openpyxl
import pytest

from quizgen.model.errors import QuizgenError
from quizgen.model.submission import Response
from quizgen.tables.table import table_bytes
from tests.handins import ROLL, SAM, VERSION, ZOE, doubts, read, read_one, save, texts

LONG = 'student_id,part,answer\n0012345,1a,-x+1\n0012345,1b,"{39, 40}"\n'
ROWS = [["student_id", "part", "answer"], [ZOE.id, "1a", "-x+1"], [ZOE.id, "1b", "{39, 40}"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table_bytes(ROWS)),
        ("a.xlsx", table_bytes(ROWS, xlsx=True)),
        (
            "a.csv",
            "Quiz 1\n\nAnswer;Part;Student ID\r\n{39, 40};1(B);12345\r\n;;\r\n-x+1;1A;zexample",
        ),
        ("a.txt", "\n".join(map("\t".join, ROWS)).encode("utf-16")),
        ("a.csv", LONG.replace('"', "")),
        ("a.csv", LONG + LONG + "0012345,1a,\n"),
    ],
    ids=["guarded", "xlsx", "retyped", "unicode text", "unquoted", "repeated"],
)
def test_long_tables(tmp_path, name, content):
    submission = read_one(tmp_path, content, name)
    assert (submission.student, submission.code, doubts(submission)) == (ZOE.id, None, [])
    assert {label: text.replace(" ", "") for label, text in texts(submission).items()} == {
        "1a": "-x+1",
        "1b": "{39,40}",
    }


def test_each_student_has_a_submission_that_other_rows_leave_alone(tmp_path):
    alone = read_one(tmp_path, LONG, "a.csv")
    more = LONG.replace("answer\n", "answer\n0098761,1a,5\n999,1a,6\n998,1a,6\n")
    sam, stranger, another, zoe = read(save(tmp_path / "b.csv", more))
    assert (zoe.id, sam.student) == (alone.id, SAM.id)
    assert (stranger.student, texts(stranger)) == (None, {"1a": "6"})
    assert stranger.id != another.id


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("0012345,1a,1\n0012345,1a,2", ["1a two_answers", "1b no_column", "2a no_column"]),
        ('0012345,1a,"1\n2"\n0012345,2b,"So.\nQED"', ["1a several_lines"]),
        ("0012345,1a,1\n,1b,2", ["1b no_id"]),
        *((f"0012345,1a,{d}", ["1a date"]) for d in ("3-Jan", "Jan-03", "1/3/2026", "03. Mrz")),
        *((f"0012345,1a,{d}", ["1a date"]) for d in ("2026-01-03 00:00:00", "01.03.26")),
        *((f"0012345,1a,{text}", []) for text in ("1/3", "1/2/3", "3-x", "2 max(X)", "3 marginal")),
    ],
)
def test_doubtful_rows(tmp_path, rows, expected):
    assert doubts(read_one(tmp_path, "student_id,part,answer\n" + rows, "a.csv")) == expected


def test_rows_that_are_all_blank_are_an_attempt(tmp_path):
    submission = read_one(tmp_path, "student_id,part,answer\n0012345,1a,", "a.csv")
    assert (submission.responses, submission.doubts) == ((Response("1a", ""),), ())


def test_a_sheet_that_cannot_be_used_is_named(tmp_path):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.create_sheet("Section B").append(["who", "what", "reply"])
    book.save(tmp_path / "a.xlsx")
    work, skipped = read(tmp_path / "a.xlsx")
    assert (work.student, skipped.source.endswith("sheet Section B")) == (ZOE.id, True)


def test_a_workbook_s_dates_and_uncalculated_formulas(tmp_path):
    book = openpyxl.Workbook()
    for row in [ROWS[0], [12345, "1a", datetime(2026, 1, 3)], [12345, "1b", "=1/3"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    (submission,) = read(tmp_path / "a.xlsx")
    assert (texts(submission), doubts(submission)) == (
        {"1a": "2026-01-03", "1b": "=1/3"},
        ["1a date"],
    )


@pytest.mark.parametrize(
    ("typed", "code", "expected"),
    [
        (VERSION.code.lower().replace("-", ""), VERSION.code, []),
        ("version a", VERSION.code, []),
        ("", None, []),
        ("AAAA-AAAA", None, ["unknown_paper"]),
    ],
)
def test_the_paper_column(tmp_path, typed, code, expected):
    table = f"student_id,paper,part,answer\n0012345,{typed},1a,1\n0012345,,1b,2"
    submission = read_one(tmp_path, table, "a.csv")
    assert (submission.code, doubts(submission), len(submission.responses)) == (code, expected, 2)


def google(*stamps, email=ZOE.email, typed=ZOE.id):
    header = "Timestamp,Email Address,Score,Your student ID?,1a. The mean,Answer 1(b),Pick [2a]\n"
    return header + "".join(
        f"{stamp},{email},0 / 3,{typed},{n},40,B\n" for n, stamp in enumerate(stamps)
    )


def test_google_forms(tmp_path):
    first, second = read(save(tmp_path / "a.csv", google("2/16/2026 7:37:57", "3/1/2026 9:00:00")))
    assert (first.student, doubts(first)) == (ZOE.id, [])
    assert texts(second) == {"1a": "1", "1b": "40", "2a": "B"}
    assert (first.sent, second.sent) == (datetime(2026, 2, 16, 7, 37, 57), datetime(2026, 3, 1, 9))


def test_a_time_with_a_zone(tmp_path):
    submission = read_one(tmp_path, google("2026/10/04 10:15:00 PM GMT+5:30"), "a.csv")
    assert submission.sent == datetime(2026, 10, 4, 16, 45, tzinfo=UTC)


def test_a_day_that_could_be_a_month_is_not_guessed(tmp_path):
    path = save(tmp_path / "a.csv", google("04/03/2026 10:00:00", "03/03/2026 11:00:00"))
    later, earlier = read(path)
    assert (later.sent, earlier.sent) == (None, None)
    assert later.serial > earlier.serial
    later, _ = read(path, papers=replace(ROLL, due=datetime(2026, 3, 5)))
    assert later.sent == datetime(2026, 3, 4, 10)
    crossed = save(tmp_path / "b.csv", google("04/03/2026 10:00:00", "03/04/2026 11:00:00"))
    assert [(each.sent, each.serial) for each in read(crossed)] == [(None, None)] * 2


def test_a_form_sent_under_another_s_id(tmp_path):
    submission = read_one(tmp_path, google("2/16/2026 7:37:57", email=SAM.email), "a.csv")
    assert (submission.student, doubts(submission)) == (SAM.id, ["other_id"])


def test_microsoft_forms(tmp_path):
    titles = "ID,Start time,Completion time,Email,Name,Total points,1a,Points - 1a,Feedback - 1a"
    row = [7004, "2/16/26 7:00:00", "2/16/26 7:30:00", ZOE.email.upper(), "Z", 1, "1/3", 1, "Good"]
    submission = read_one(tmp_path, table_bytes([titles.split(","), row], xlsx=True), "a.xlsx")
    assert (submission.student, texts(submission), doubts(submission)) == (
        ZOE.id,
        {"1a": "1/3", "1b": "", "2a": ""},
        ["1b no_column", "2a no_column"],
    )
    assert submission.sent == datetime(2026, 2, 16, 7, 30)


def test_a_question_whose_title_lacks_its_label(tmp_path):
    submission = read_one(tmp_path, "id,1a,1b,2a,Prove it\n0012345,1,2,A,Because.", "a.csv")
    assert (doubts(submission), texts(submission)["2b"]) == (["2b stray_cell"], "Because.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Timestamp,Email,Find the MLE\n1,2,3", "row 1.*'Find the MLE'.*title with its label"),
        ("student_id,name,status,score,max_score,1a\n0012345,Z,graded,1,1,1", "holds marks"),
        (LONG.replace("-x", '"-x'), "line 2: a quotation mark"),
        ("who,part,answer\n0012345,1a,1", "student_id,part,answer"),
    ],
)
def test_an_unusable_table_stops_the_run_only_if_named(tmp_path, content, message):
    with pytest.raises(QuizgenError, match=f"a.csv.*{message}"):
        read(save(tmp_path / "a.csv", content))
    assert len(read(tmp_path)) == 1
