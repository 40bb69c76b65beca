"""Errors that a user can mend."""

import os


class QuizgenError(Exception):
    """A user's error. Printed, it names the file, the place and the mend.

    Give the place, and an exercise's part, apart from the message wherever a caller may know a
    better name for the place.
    """

    def __init__(self, message: str, place: str | os.PathLike[str] = "", part: str = "") -> None:
        super().__init__(message)
        self.message, self.place, self.part = message, os.fspath(place), part

    def __str__(self) -> str:
        where = ", ".join(filter(None, [self.place, self.part and f"part '{self.part}'"]))
        return f"{where}: {self.message}" if where else self.message

    def at(self, place: str | os.PathLike[str]) -> "QuizgenError":
        """The same fault, under another name for its place."""
        return QuizgenError(self.message, place, self.part)


class UnusableRecords(QuizgenError):
    """The records are missing, damaged, outdated or another course's, and a copy must mend that."""
