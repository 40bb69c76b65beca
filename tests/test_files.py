import pytest

from quizgen.files import decode
from quizgen.model.errors import QuizgenError


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "utf-8") for text in ("", "θ^{2}", "é", "x²")),
        *((text, "utf-8-sig") for text in ("", "θ^{2}")),
        ("θ^{2}", "utf-16"),
        ("José", "cp1252"),
        ("“Zoë” – €5", "cp1252"),
    ],
)
def test_text_is_read_with_what_it_takes_to_write_it_back(text, encoding):
    data = text.encode(encoding)
    read = decode(data, "a.txt")
    assert read.text == text
    assert read.byte_order_mark + text.encode(read.encoding) == data


@pytest.mark.parametrize("data", [b"\x89PNG\x81\x00\x8d\xff" * 9, "名前、山田".encode("sjis")])
def test_other_bytes_are_refused_and_not_guessed_at(data):
    with pytest.raises(QuizgenError, match=r"^a\.txt: this is not a text file"):
        decode(data, "a.txt")
