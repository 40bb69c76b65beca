"""The step from format 1 to format 2, which has a table for the checker's verdicts.

Nothing that format 1 holds is changed. Its verdicts and due times, which lay outside the
records, are brought in by `grading/marks/carrying_over.py`.
"""

from typing import Protocol


class _Runs(Protocol):
    def run(self, statement: str, *values: object) -> object: ...


def add_verdicts(database: _Runs) -> None:
    database.run(
        """CREATE TABLE verdicts (
            number INTEGER PRIMARY KEY, at TEXT NOT NULL, quiz TEXT NOT NULL,
            subject TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (quiz, subject))"""
    )
    for change in ("UPDATE", "DELETE"):
        database.run(
            f"CREATE TRIGGER no_{change}_verdicts BEFORE {change} ON verdicts "
            "BEGIN SELECT RAISE(ABORT, 'records only grow'); END"
        )
