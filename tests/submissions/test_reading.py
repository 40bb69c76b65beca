import os

import pytest

from quizgen.model.errors import QuizgenError
from quizgen.model.shown import shown
from quizgen.model.student import Student
from quizgen.render.pdf.documents import paper_pdf
from quizgen.submissions import IssuedPapers, Skipped, folders, read_submissions
from tests.handins import (
    ANSWERS,
    HEADING,
    LAST_WEEK,
    LOOK,
    PAPERS,
    ROLL,
    SAM,
    STUDENTS,
    TWIN,
    ZOE,
    doubts,
    filled,
    issued,
    read,
    read_one,
    save,
    save_zip,
    texts,
)

PLAIN_ROLL = IssuedPapers("week01", [Student(s.id, s.name) for s in STUDENTS], ROLL.papers)
CANVAS = "exámplenúñezzoë_7001_900_quiz.ipynb"


def zipped(folder, files, papers=ROLL):
    return read(save_zip(folder / "download.zip", files), papers=papers)


def summary(found):
    return [(each.student, doubts(each)) for each in found]


def test_a_canvas_download(tmp_path):
    files = {
        CANVAS: filled(),
        "exámplenúñezzoë_LATE_7001_950_quiz-1.ipynb": filled(answers={"1a": "1"}),
        "placeholdersam_7005_910_0098762.ipynb": filled(issued(TWIN)),
        f"__MACOSX/._{CANVAS}": b"\0\5",
        ".ipynb_checkpoints/quiz-checkpoint.ipynb": filled(),
    }
    for papers in (ROLL, PLAIN_ROLL):
        first, second, twin = found = zipped(tmp_path, files, papers)
        assert summary(found) == [(ZOE.id, []), (ZOE.id, []), (TWIN.id, [])]
        assert (first.serial, first.late, second.serial, second.late) == (900, False, 950, True)
        assert texts(twin) == ANSWERS


@pytest.mark.parametrize(
    "name",
    [
        "placeholdersam_7004_901_0012345.ipynb",
        "placeholdersam_7004_901_Zoë Exámple-Núñez_1_assignsubmission_file_.ipynb",
        "Sam Placeholder_88004_assignsubmission_file/0012345.ipynb",
        "Sam Placeholder_88004_assignsubmission_file_/exámplenúñezzoë_7001_9999_x.ipynb",
        "Sam Placeholder_88004_assignsubmission_file_0012345.ipynb",
        "Quiz_1_sam1_attempt_2026-09-07-14-05-00_0012345.ipynb",
        "0098761/0012345.ipynb",
        "SAM1.ipynb",
        "quiz 1 - 98761 (2).ipynb",
    ],
)
def test_work_on_another_s_paper_is_flagged_on_the_uploader(tmp_path, name):
    assert summary(zipped(tmp_path, {name: filled()})) == [(SAM.id, ["other_paper"])]
    assert summary(zipped(tmp_path, {name: filled(issued(SAM))})) == [(SAM.id, [])]


@pytest.mark.parametrize(
    "name", ["7004.ipynb", "quiz_1_2_final.ipynb", "Sam.ipynb", "2026/1.ipynb"]
)
def test_a_name_that_is_no_id_disputes_nothing(tmp_path, name):
    assert summary(zipped(tmp_path, {name: filled()})) == [(ZOE.id, [])]


def test_a_copy_with_the_id_changed(tmp_path):
    notebook = filled()
    notebook["cells"][1]["source"] = notebook["cells"][1]["source"].replace(ZOE.id, SAM.id)
    assert summary([read_one(tmp_path, notebook)]) == [(SAM.id, ["other_paper"])]


def test_an_uploader_who_cannot_be_placed_takes_nobody_s_marks(tmp_path):
    assert summary(zipped(tmp_path, {"guest_7999_999_a.ipynb": filled()})) == [
        (None, ["unmatched"])
    ]
    namesake = {"placeholdersam_7004_999_a.ipynb": filled()}
    assert summary(zipped(tmp_path, namesake, PLAIN_ROLL)) == [(None, ["unmatched"])]
    (twin,) = zipped(
        tmp_path, {"placeholdersam_7004_999_a.ipynb": filled(issued(TWIN))}, PLAIN_ROLL
    )
    assert (twin.student, twin.serial) == (TWIN.id, None)


def test_an_uploaded_table_cannot_answer_for_others(tmp_path):
    table = {"placeholdersam_7004_901_a.csv": "student_id,part,answer\n0012345,1a,0"}
    assert summary(zipped(tmp_path, table)) == [(SAM.id, ["other_id"])]


def test_blackboard_and_brightspace_give_times(tmp_path):
    start = "Quiz 1_zexample_attempt_2026-09-07-14-05-00"
    files = {
        "101-202 - Zoë Exámple-Núñez - Sep 7, 2026 205 PM - a.ipynb": filled(),
        f"{start}.txt": "Name: Zoë (zexample)\nAssignment: Quiz 1",
        f"{start}_a.ipynb": filled(),
    }
    first, receipt, second = zipped(tmp_path, files)
    assert isinstance(receipt, Skipped)
    assert (first.student, str(first.sent), first.id) == (ZOE.id, "2026-09-07 14:05:00", second.id)


@pytest.mark.parametrize("name", ["0012345.ipynb", CANVAS])
@pytest.mark.parametrize(
    ("content", "why"),
    [(filled(issued(paper=LAST_WEEK)), "week00"), (issued(key=True), "a key"), (" \n", "empty")],
)
def test_what_cannot_be_work_is_skipped_whoever_sent_it(tmp_path, name, content, why):
    assert why in zipped(tmp_path, {name: content})[0].why
    assert why in read_one(tmp_path, content, name).why


def test_an_untouched_notebook_goes_to_review_if_it_was_uploaded(tmp_path):
    assert zipped(tmp_path, {"0012345.ipynb": issued()})[0].why == "an untouched notebook"
    assert summary(zipped(tmp_path, {CANVAS: issued()})) == [(ZOE.id, ["untouched"])]


def test_a_build_folder_holds_no_work(tmp_path):
    files = {
        "students/0012345.ipynb": issued(),
        "students/0012345.pdf": paper_pdf(LOOK, HEADING, shown(PAPERS[ZOE.id]), ZOE),
        ".lock": b"",
        ".pieces/key-table-0": b"%PDF",
        "print.pdf": b"%PDF",
        "keys/0012345.ipynb": issued(key=True),
        "keys/0012345.pdf": b"%PDF",
        "keys/answers.csv": "student_id,part,answer\n0012345,1a,40/3",
        "keys/variants.jsonl": "{}",
        "grades/grades.csv": "student_id,name,status,score,max_score,1a\n0012345,Z,graded,1,1,1",
        "grades/answers.csv": "student_id,part,answer,verdict,reason,score\n0012345,1a,1,,,",
        "grades/feedback/0012345.html": "<p>Answer 1a: 40/3",
    }
    for name, content in files.items():
        save(tmp_path / name, content)
    assert [type(each) for each in read(tmp_path)] == [Skipped] * len(files)
    assert {type(each) for each in read(tmp_path / "keys")} == {Skipped}
    named = read(tmp_path / "keys/answers.csv", tmp_path / "keys/0012345.ipynb")
    assert [(each.key.student, texts(each.key)["1a"]) for each in named] == [(ZOE.id, "40/3")] * 2


def test_bad_files_do_not_stop_the_batch(tmp_path):
    save(tmp_path / "a/photo.jpg", b"\xff\xd8\xff\0")
    save(tmp_path / "b/scan.jpg", b"\xff\xd8\xff\1")
    save(tmp_path / "students/0098761.pdf", b"%PDF a scan %%EOF")
    save(tmp_path / "students/0098762.zip", b"PK\3\4 cut short")
    save(tmp_path / "z.ipynb", filled())
    first, second, *found = read(tmp_path)
    assert first.why == second.why == "answers cannot be read from this kind of file."
    assert summary(found) == [
        (SAM.id, ["unreadable"]),
        (TWIN.id, ["unreadable"]),
        (ZOE.id, []),
    ]
    assert len({each.id for each in found}) == 3
    os.utime(tmp_path / "z.ipynb", (0, 0))
    assert [each.id for each in read(tmp_path)[2:]] == [each.id for each in found]


def test_a_student_s_zip_in_a_download_and_nothing_is_extracted(tmp_path):
    inner = save_zip(tmp_path / "inner.zip", {"../../work.ipynb": filled()}).read_bytes()
    assert summary(zipped(tmp_path, {CANVAS + ".zip": inner})) == [(ZOE.id, [])]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["download.zip", "inner.zip"]


@pytest.mark.parametrize(("limit", "value"), [("MAX_ZIP_MB", 1), ("MAX_ZIP_FILES", 0)])
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(folders, limit, value)
    assert "at most" in zipped(tmp_path, {CANVAS: "x" * 2**21})[0].why


def test_a_student_s_file_past_the_limit_goes_to_review(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FILE_MB", 1)
    (refused,) = zipped(tmp_path, {CANVAS: "x" * 2**21})
    assert (refused.student, "at most" in refused.doubts[0].message) == (ZOE.id, True)


def test_a_missing_path_is_an_error_before_anything_is_read(tmp_path):
    with pytest.raises(QuizgenError, match="nowhere: there is no such file"):
        read_submissions([tmp_path, tmp_path / "nowhere"], ROLL)


def test_progress_counts_the_files_in_a_zip(tmp_path):
    totals = []

    def progress(steps, title, total=None):
        totals.append(total)
        return steps

    save_zip(tmp_path / "a.zip", {"a.ipynb": filled(), "b.ipynb": filled(issued(SAM))})
    assert (len(list(read_submissions([tmp_path], ROLL, progress))), totals) == (2, [2])


CLASS_TABLE = f"student_id,part,answer\n{SAM.id},1a,1\n{TWIN.id},1a,2\n"


@pytest.mark.parametrize(
    "name", [f"{ZOE.id}/answers.csv", f"fall {ZOE.id}/answers.csv", f"quiz_{ZOE.id}.csv"]
)
def test_a_class_table_is_not_given_to_the_student_whom_its_path_seems_to_name(tmp_path, name):
    table = save(tmp_path / "in" / name, CLASS_TABLE)
    assert summary(read(table)) == [(SAM.id, []), (TWIN.id, [])]


@pytest.mark.parametrize("name", [ZOE.id, "stat_201_2027_fall"])
def test_nor_is_a_folder_or_zip_of_the_whole_class(tmp_path, name):
    files = {f"{each.id}.ipynb": filled(issued(each)) for each in (SAM, TWIN)}
    paths = [save(tmp_path / "a" / name / file, content) for file, content in files.items()]
    for named in (paths, [paths[0].parent], [save_zip(tmp_path / f"{name}.zip", files)]):
        assert summary(read(*named)) == [(SAM.id, []), (TWIN.id, [])]


def test_a_students_own_folder_cannot_answer_for_classmates(tmp_path):
    table = save(tmp_path / ZOE.id / "answers.csv", CLASS_TABLE)
    save(tmp_path / SAM.id / "quiz.ipynb", filled(issued(SAM)))
    for path in (table, table.parent):
        assert summary(read(path)) == [(ZOE.id, ["other_id"])] * 2


def test_the_index_of_a_brightspace_download_is_nobodys_work(tmp_path):
    (found,) = zipped(tmp_path, {"index.html": "<html><table><tr><td>Zoë</td></tr></table></html>"})
    assert found.why == "the LMS's receipt"
