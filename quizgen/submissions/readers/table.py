"""Tables of answers: long ones with a row for each answer, and forms with a row for each try."""

import re
from collections.abc import Collection, Iterator, Sequence

from quizgen.course.students import roster_columns
from quizgen.model.errors import QuizgenError
from quizgen.model.submission import NOT_ASKED, Doubt, Response
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.labels import INTRO, LABEL, settle, tidy_label
from quizgen.submissions.readers.answer_text import typed_response
from quizgen.submissions.readers.hand_in_lists import is_hand_in_list
from quizgen.submissions.readers.missing_rows import doubts_about_missing
from quizgen.submissions.staff_files import is_key_row, why_table_is_ours
from quizgen.submissions.times import Moment, looks_like_time, read_times
from quizgen.submissions.work import File, NotWorkError, TableError, Work
from quizgen.tables.cells import DateCell, Row, serial_date
from quizgen.tables.table import Header, Table, read_tables

_STUDENTS = (
    *roster_columns.IDS,
    *roster_columns.LOGINS,
    *roster_columns.EMAILS,
    *roster_columns.NAMES,
)
_PARTS = ("part", "label", "question")
_ANSWERS = ("answer", "response")
_CODES = ("paper", "paper code", "code", "version")
_TIMES = (
    "Completion time",
    "Timestamp",
    "Submitted",
    "Zeitstempel",
    "Horodateur",
    "Marca temporal",
)
_EXTRAS = ("Start time", "Last modified time", "Score", "Total score", "Total points", "Points")
_ABOUT_STUDENT = re.compile("name|nom$|nombre|apellido|section|gro?up|tutorial|^id$|^source$")
MAX_SUBMISSIONS = 20_000

_TITLE = re.compile(rf"\W*{INTRO}({LABEL})(?![.,]\d)|.*[(\[](\d{{1,3}}[a-z])[)\]]", re.I | re.S)
_MARKING = re.compile(r"(Points|Feedback) - |Quiz feedback|.*\[(Score|Feedback)\]$", re.I | re.S)
_MONTH = (
    "(?:jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
    r"(?:r?uary?|ch|il|ust|t?ember|ober|[eitvyz])?\.?"
)
_DATE = re.compile(
    rf"(?:\d\d?[-. /]+{_MONTH}(?:[-. /]+\d{{2,4}})?|{_MONTH}[-. /]+\d\d?(?:[-, /]+\d{{4}})?"
    r"|\d\d?([/.-])\d\d?\1(?:19|20)?\d\d|\d{4}([/-])\d\d?\2\d\d?)(?:[ T]\d\d?:[\d:]+(?: [AP]M)?)?",
    re.IGNORECASE,
)

_DATED = Doubt("date", "A spreadsheet seems to have made a date of this, as it does of 1/3.")
_SHIFTED = Doubt("shifted", "The row has more cells than the header, so they may be out of place.")
_NO_ID = Doubt("no_id", "The row has no student id. It was put with the row above.")
_UNTITLED = Doubt("stray_cell", "It has no answer, but this stands in a column with no label.")
_NO_COLUMN = Doubt(NOT_ASKED, "No column's title starts with this label.")
_TIMES_ONLY = "the LMS's list of who handed in when, which holds no work"


def read_answer_table(file: File, issued: IssuedPapers) -> list[Work] | None:
    if file.suffix in (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls"):
        return _read(file, issued)
    if file.suffix in ("", ".txt"):
        try:
            return _read(file, issued) or None
        except NotWorkError:
            raise
        except TableError:
            return None  # It may be plain text.
    return None


def _read(file: File, issued: IssuedPapers) -> list[Work]:
    try:
        tables = read_tables(file.data, file.source)
    except QuizgenError as error:
        raise TableError(error.message, error.place) from None
    works: list[Work] = []
    usable = False
    for table in tables:
        if why := why_table_is_ours(table):
            raise NotWorkError(why, table.source)
        if header := table.header_where(_is_long):
            works += _long(table, header, issued)
        elif header := table.header_where(_is_form):
            works += _wide(table, header, issued)
        elif is_hand_in_list(table):
            works.append(Work(source=table.source, passed_over=_TIMES_ONLY))
            usable = True
        else:
            works.append(Work(source=table.source, passed_over="a sheet with no answer columns"))
        usable = usable or header is not None
    if not usable:
        row = max(tables[0].rows[:10], key=lambda row: row.width)
        raise TableError(
            f"no answers can be found under the titles "
            f"{', '.join(repr(cell[:30]) for cell in row.cells[:8])}. Name the columns "
            "student_id,part,answer. For a form, have a column 'Student ID' or 'Email', and start "
            "each question's title with its label, as in '1b. Find the MLE'.",
            tables[0].place(row),
        )
    return works


def _response(label: str, cell: str, doubt: Doubt | None, issued: IssuedPapers) -> Response:
    serial = cell.isdecimal() and serial_date(cell) and (label, cell) not in issued.keys
    if serial or isinstance(cell, DateCell) or _DATE.fullmatch(cell):
        return Response(label, str(cell), _DATED)
    if "\n" in cell and doubt is None:
        return typed_response(label, cell.replace("\r\n", "\n"), issued.kinds().get(label, ""))
    return Response(label, cell, doubt if cell or doubt is _SHIFTED else None)


def _time_column(header: Header, rows: Sequence[Row], taken: Collection[int | None]) -> int | None:
    """By its title or else by its cells. Of a start and an end, the end comes second."""
    found = []
    for column in range(header.row.width):
        cells = [cell for row in rows[:50] if (cell := row.get(column))]
        if column not in taken and 2 * sum(map(looks_like_time, cells)) > len(cells):
            found.append(column)
    return _first(header.column(*_TIMES), *reversed(found[:2]))


def _times(rows: Sequence[Row], when: int | None, issued: IssuedPapers) -> list[Moment]:
    if when is None:
        return [Moment()] * len(rows)
    return read_times([row.get(when) for row in rows], issued.due, issued.zone)


def _understood(header: Header, rows: Sequence[Row], *columns: int | None) -> set[int | None]:
    """These columns, and the others that cannot hold an answer."""
    known = {*columns, *(header.column(title) for title in (*_EXTRAS, *_STUDENTS))}
    for column, name in enumerate(header.names):
        title = header.row.get(column)
        timed = all(looks_like_time(row.get(column)) for row in rows[:50])
        if timed or _MARKING.match(title) or (len(name) < 20 and _ABOUT_STUDENT.search(name)):
            known.add(column)
    return known


def _stray(row: Row, understood: Collection[int | None]) -> str:
    cells = (row.get(column) for column in range(row.width) if column not in understood)
    return "\n".join(filter(None, cells))


def _check_size(submissions: int, table: Table) -> None:
    if submissions > MAX_SUBMISSIONS:
        most = f"{MAX_SUBMISSIONS:,} submissions"
        raise TableError(f"a table may hold at most {most}. Split it.", table.source)


def _overflows(table: Table, header: Header, row: Row) -> bool:
    return table.separator is not None and row.width > header.row.width


def _is_long(header: Header) -> bool:
    # One student's own table needs no ids: the name of its file says whose it is.
    named = header.has(*_STUDENTS) or header.row.width == 2 + header.has(*_CODES)
    return named and header.has(*_PARTS) and header.has(*_ANSWERS)


def _long(table: Table, header: Header, issued: IssuedPapers) -> Iterator[Work]:
    who, part, answer, paper = (header.column(*n) for n in (_STUDENTS, _PARTS, _ANSWERS, _CODES))
    name = header.column(*roster_columns.NAMES)
    rows = [row for row in table.below(header) if row.width > 1 or row.get(answer)]
    _check_size(len({row.get(who) for row in rows}), table)
    when = _time_column(header, rows, (who, part, answer, paper))
    times = dict(zip((row.number for row in rows), _times(rows, when, issued), strict=True))
    understood = _understood(header, rows, who, part, answer, paper, when)
    groups: dict[tuple[str, bool], list[tuple[Row, str, Response]]] = {}
    typed = ""
    for row in rows:
        text, doubt = row.get(answer), None
        if _overflows(table, header, row) and answer == header.row.width - 1:
            text = (table.separator or "").join(row.cells[answer : row.width]).strip()
        elif _overflows(table, header, row):
            doubt = _SHIFTED
        if who is not None and typed and not row.get(who):
            doubt = _NO_ID
        else:
            typed = str(row.get(who))
        student = issued.directory.find(typed)
        response = _response(tidy_label(row.get(part)) or "?", text, doubt, issued)
        if response.blank and (stray := _stray(row, understood)):
            response = Response(response.label, stray, _UNTITLED)
        code = issued.code(row.get(paper)) if row.get(paper) else ""
        whose = student.id if student else typed, is_key_row(row)
        groups.setdefault(whose, []).append((row, code, response))
    missing = doubts_about_missing(
        {typed: [entry[2] for entry in own] for (typed, key), own in groups.items() if not key},
        {
            typed: [_stray(entry[0], understood) for entry in own]
            for (typed, _), own in groups.items()
        },
        [row.get(0) for row in table.below(header) if row.width == 1],
        issued,
    )
    for (typed, key), entries in groups.items():
        codes = sorted({code for _, code, _ in entries if code})
        # A code given once holds for all of a student's rows; two codes are two attempts.
        apart = len(codes) > 1 and all(code in issued.papers for _, code, _ in entries)
        for stated in [[code] for code in codes] if apart else [codes]:
            own = [entry for entry in entries if not apart or entry[1] in stated]
            timed = [entry[0] for entry in own if entry[0].get(when)] or [own[0][0]]
            moment = max((times[row.number] for row in timed), key=Moment.order)
            kinds = issued.kinds(*stated[:1])
            unsure = [each for each in missing.get(typed, ()) if each.label in kinds and not key]
            yield Work(
                source=table.place(own[0][0]),
                responses=settle([*(entry[2] for entry in own), *unsure], kinds),
                codes=tuple(stated),
                ids=(typed,) if typed else (),
                name=own[0][0].get(name) if name != who else "",
                sent=moment.sent,
                serial=moment.serial,
                unread_time=moment.unread,
                key=key,
            )


def _labels(header: Header) -> dict[int, str]:
    """The label of each column that holds answers."""
    titles = enumerate(title.strip() for title in header.row.cells)
    found = ((column, _TITLE.match(title)) for column, title in titles if not _MARKING.match(title))
    return {column: tidy_label(title[1] or title[2]) for column, title in found if title}


def _asking(header: Header, *phrases: str) -> int | None:
    """The column of a question such as "What is your student ID?"."""
    for column, name in enumerate(header.names):
        if any(phrase in name for phrase in phrases) and not _MARKING.match(header.row.get(column)):
            return column
    return None


def _first(*columns: int | None) -> int | None:
    return next((column for column in columns if column is not None), None)


def _id_column(header: Header) -> int | None:
    # The `ID` of Microsoft Forms counts the responses.
    counted = header.has("Start time", "Completion time")
    titled = header.column(
        *(title for title in roster_columns.IDS if not (counted and title == "ID"))
    )
    return _first(_asking(header, "studentid", "studentnumber", "yourid"), titled)


def _is_form(header: Header) -> bool:
    named = _id_column(header) is not None or header.has(*_STUDENTS[len(roster_columns.IDS) :])
    return named and bool(_labels(header))


def _wide(table: Table, header: Header, issued: IssuedPapers) -> Iterator[Work]:
    who = _id_column(header)
    account = header.column(*roster_columns.EMAILS, *roster_columns.LOGINS)
    name = _first(header.column(*roster_columns.NAMES), _asking(header, "yourname"))
    halves = header.column("First name", "Given name"), header.column("Last name", "Surname")
    paper = _first(header.column(*_CODES), _asking(header, "papercode"))
    labels = {c: label for c, label in _labels(header).items() if c not in (who, name, paper)}
    rows = [row for row in table.below(header) if row.width > 1]
    _check_size(len(rows), table)
    when = _time_column(header, rows, (who, account, name, paper, *labels))
    understood = _understood(header, rows, who, account, name, paper, when, *labels)
    for row, moment in zip(rows, _times(rows, when, issued), strict=True):
        codes = (issued.code(row.get(paper)),) if row.get(paper) else ()
        kinds = issued.kinds(*codes)
        doubt = _SHIFTED if _overflows(table, header, row) else None
        given = [_response(label, row.get(c), doubt, issued) for c, label in labels.items()]
        responses = {each.label: each for each in settle(given, kinds)}
        stray = _stray(row, understood)
        for label, kind in kinds.items():
            if stray and (label not in responses or responses[label].blank):
                responses[label] = Response(label, stray, _UNTITLED)
            elif label not in responses and kind != "written":  # A proof awaits a mark anyway.
                responses[label] = Response(label, "", _NO_COLUMN)
        yield Work(
            source=table.place(row),
            responses=settle(responses.values(), kinds),
            codes=codes,
            ids=(str(row.get(who)),) if row.get(who) else (),
            name=row.get(name) or " ".join(filter(None, map(row.get, halves))),
            account=row.get(account),
            sent=moment.sent,
            serial=moment.serial,
            unread_time=moment.unread,
        )
