import pytest

from tests.handins import PAPERS, ZOE, doubts, read_one, texts

TEXT = "Student ID: 0012345\n\nAnswer 1a: 40/3\nAnswer 1b:\n  θ^{2}\n\nQuestion 2\nAnswer 2a: B\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT),
        ("a.txt", TEXT.replace("\n", "\r\n").encode("utf-16")),
        ("answers", TEXT.replace("Student ID", "ID")),
        ("a.md", TEXT.replace("Student ID: 0012345", "Name: Zoe Example-Nunez")),
        ("quiz1_zexample.txt", TEXT.partition("\n")[2]),
        (
            "a.py",
            "STUDENT_ID = 12345\n# Answer 1a: 40/3\nimport os\n# Answer 1b: θ^{2}\n# Answer 2a: B",
        ),
        (
            "examplenunezzoe_7001_text.html",
            "<title>Answer 1a: no</title><p><b>Answer 1a:</b>&nbsp;40/3<br>"
            "Answer 1b: &theta;<sup>2</sup></p><p>Answer 2a: B</p>",
        ),
    ],
)
def test_plain_text(tmp_path, name, content):
    submission = read_one(tmp_path, content, name)
    assert (submission.student, submission.code, doubts(submission)) == (ZOE.id, None, [])
    assert texts(submission) == {"1a": "40/3", "1b": "θ^{2}", "2a": "B"}


def test_a_key_is_known_in_a_web_page_exported_from_it(tmp_path):
    page = "<!-- quizgen K7QM-3XDA key cemrbphd --><p>Solution.</p><p>Answer 1a: 40/3</p>"
    assert "a key" in read_one(tmp_path, page, "0012345.html").why


@pytest.mark.parametrize("form", ["Paper code: %s", "paper: %s", "My quiz, %s"])
def test_a_paper_code_says_whose_it_is(tmp_path, form):
    code = PAPERS[ZOE.id].code
    submission = read_one(tmp_path, form % code.lower() + "\nAnswer 1a: 1", "a.txt")
    assert (submission.student, submission.code, doubts(submission)) == (ZOE.id, code, [])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("I could not do it.", ["no_answers"]),
        (
            "Answer 1a: 1\n1b) 2",
            ["1a several_lines", "1b label_missing", "2a elsewhere", "2b elsewhere"],
        ),
        ("Answer 1a: 1\nAnswer 1b:", []),
    ],
)
def test_text_with_missing_labels(tmp_path, content, expected):
    assert doubts(read_one(tmp_path, content, "0012345.txt")) == expected
