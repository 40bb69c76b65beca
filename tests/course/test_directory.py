import pytest

from quizgen.course.students.directory import Directory
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student

DIRECTORY = Directory(
    [
        Student("0012345", "Zoë van Exámple", "ze@example.edu", login="zoe1", lms_id="7001"),
        Student("Ab7", "Sam Placeholder", login="sam1"),
        Student("042", "Sam Placeholder"),
        Student("0042", "李 明", lms_id="12345678"),
        Student("07001", "Al Other"),
    ]
)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ["12345", " #0012345", "12345.0", '="0012345"', "ZOE1", "ZE@example.edu", "ze"],
            "0012345",
        ),
        (["van Example, Zoe", "zoë van exámple", "vanexámplezoë"], "0012345"),
        (["aB7", "sam1@example.edu"], "Ab7"),
        (["042"], "042"),
        (["0042", "明李", "12345678"], "0042"),
        (["42", "7001", "Sam Placeholder", "zoe1@elsewhere.org", "", "#", "0", "@"], None),
    ],
)
def test_find(texts, expected):
    assert [getattr(DIRECTORY.find(text), "id", None) for text in texts] == [expected] * len(texts)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0012354", "Did you mean 0012345"),
        ("sam placeholder", "Ab7 .* or 042"),
        ("?", "Check the id"),
    ],
)
def test_require_says_who_is_near(text, message):
    assert DIRECTORY.require("ab7").id == "Ab7"
    with pytest.raises(QuizgenError, match=message):
        DIRECTORY.require(text)
