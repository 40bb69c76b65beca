"""A note beside the records of their last rows, by which an older copy is known for one."""

import hashlib
import sqlite3
from pathlib import Path

import msgspec

from quizgen.files import write_file

NOTE = ".last-record"
_ROWS = {"papers": "number, at, code, digest", "entries": "number, at, quiz, kind, body"}

LastRows = dict[str, tuple[int, str]]
"""For each table, the number of its last row and a hash of it."""


def note_last(records: Path, file: sqlite3.Connection) -> None:
    last: LastRows = {}
    for table, columns in _ROWS.items():
        for row in file.execute(f"SELECT {columns} FROM {table} ORDER BY number DESC LIMIT 1"):
            last[table] = row[0], _digest(row)
    write_file(records.with_name(NOTE), msgspec.json.encode(last))


def last_noted(records: Path) -> LastRows | None:
    try:
        return msgspec.json.decode(records.with_name(NOTE).read_bytes(), type=LastRows)
    except (OSError, msgspec.DecodeError):
        return None


def holds(file: sqlite3.Connection, last: LastRows) -> bool:
    for table in _ROWS.keys() & last.keys():
        number, digest = last[table]
        query = f"SELECT {_ROWS[table]} FROM {table} WHERE number = ?"
        if _digest(file.execute(query, [number]).fetchone()) != digest:
            return False
    return True


def _digest(row: object) -> str:
    return hashlib.sha256(msgspec.json.encode(row)).hexdigest()[:16]
