import io
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.model.errors import QuizgenError
from quizgen.tables.cells import DateCell
from quizgen.tables.table import read_table, table_bytes

RISKY = ["=1+1", "+x", "-x", "@a", "\tb", "'=c", "''-d", "'e", "-3", "007", "a;=b", "#N/A"]


def cells(data):
    return [list(row.cells) for row in read_table(data, "t").rows]


def test_text_never_becomes_a_formula():
    assert (
        table_bytes([["=1+1", "-x", "-3", -2.5, None, "é,"]])
        == "'=1+1,'-x,-3,-2.5,,\"é,\"\n".encode()
    )
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes([[*RISKY, 2]], xlsx=True))).active
    assert [cell.data_type for cell in sheet[1]] == ["s"] * len(RISKY) + ["n"]


@pytest.mark.parametrize("xlsx", [False, True])
def test_reading_undoes_writing(xlsx):
    assert cells(table_bytes([RISKY, RISKY], xlsx)) == [RISKY, RISKY]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.text("'\"=-,;|\t\r\n 1é"), min_size=2, max_size=2), max_size=4))
def test_any_text_survives_a_csv(texts):
    rows = [["id", "a", "b"], *(["x", *pair] for pair in texts)]
    assert cells(table_bytes(rows)) == rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("top", ["", "sep=@\r\n", "Class list, autumn\r\n\r\n"])
def test_a_table_is_found_and_written_back_as_saved(encoding, separator, top):
    def saved(body):
        return (top + body).replace("@", separator).encode(encoding)

    table = read_table(saved('Student_ID@Name@Mark\r\n007@"Zoë, Z"@\r\n@@\r\n8@ Al @1'), "t")
    header = table.header(("id", "student id"), "NAME")
    zoe, al = table.below(header)
    assert (zoe.get(0), zoe.get(header.column("name")), al.get(1)) == ("007", "Zoë, Z", "Al")
    assert al.number == top.count("\n") + 4
    assert table.edited({(zoe.number, 2): 2.5}) == saved(
        'Student_ID@Name@Mark\r\n007@"Zoë, Z"@2.5\r\n@@\r\n8@ Al @1'
    )


def test_a_column_is_inserted_in_the_file_s_own_style():
    table = read_table(b'"id","end"\n"1","#"\n"2","#"\n', "t")
    edited = table.edited({(1, 1): "=Quiz", (2, 1): 3}, insert=1)
    assert edited == b'"id","\'=Quiz","end"\n"1","3","#"\n"2","","#"\n'


def test_a_workbook_is_read_as_it_is_shown():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Class")
    sheet.append([42, 7.0, 0.1 + 0.2, datetime(2026, 1, 3), True])
    sheet["A1"].number_format = "0000000"
    book.save(out := io.BytesIO())
    table = read_table(out.getvalue(), "t")
    (row,) = table.rows
    assert row.cells == ("0000042", "7", "0.3", "2026-01-03", "TRUE")
    assert [isinstance(row.get(i), DateCell) for i in range(5)] == [
        False,
        False,
        False,
        True,
        False,
    ]
    assert cells(table.edited({(1, 1): "=x"}))[0][:2] == ["0000042", "=x"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \n,,\n", "empty"),
        (b"PK\3\4 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
        (b'a,b\n1,"x\n2,y\n', "line 2: a quotation mark"),
    ],
)
def test_bad_files(data, message):
    with pytest.raises(QuizgenError, match=f"t.csv.*{message}"):
        read_table(data, "t.csv")
