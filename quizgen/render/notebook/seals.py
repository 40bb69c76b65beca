"""What a notebook's writer and its reader agree on.

Editors strip and duplicate cell ids and metadata, so all that matters stands in cell source.
Each cell that we write opens with a seal: a comment with the paper's code, the cell's place and a
checksum of its text. By it the reader tells our words from the student's, even after cells are
merged, the wording is amended or a course's own template is used.
"""

import re
import zlib
from collections.abc import Sequence

from quizgen.model.paper_codes import PATTERN

ANSWER = "Answer"
STUDENT_ID = "Student ID"
PAPER_CODE = "Paper code"
EXERCISE = "Exercise"
PART = "Part"

KEY = "key"
"""The place of every cell that gives answers away."""
CLASS = "class"
"""Stands for the paper's code in the notebook for a whole class."""
POOL_CODES = "_CODES"
"""The name under which that notebook lists the codes of its pool."""
TITLE = "#@title"
"""Starts the line above a folded cell's seal, which is all of the cell that an editor shows."""

SEAL = re.compile(
    rf"(?:<!--|#) quizgen (?P<code>{PATTERN.pattern}|{CLASS}) (?P<place>\w+) (?P<sum>[a-z]{{8}})"
)
# Letters only, so that a checksum never happens to spell a number that is an answer.
_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")
_DIGITS = {letter: digit for digit, letter in _LETTERS.items()}


def answer_cell_name(label: str) -> str:
    """The id and the tag of the cell for an answer. The pieces of a split cell keep them."""
    return f"answer-{label}"


def sealed(text: str, code: str, place: str, python: bool = False) -> str:
    """The text under its seal. `place` is a part's label, an exercise's number or a word."""
    seal = f"quizgen {code} {place} {_spelled(zlib.crc32(_essence(text)))}"
    return f"# {seal}\n{text}" if python else f"<!-- {seal} -->\n\n{text}"


def sealed_until(lines: Sequence[str], start: int, checksum: str) -> int | None:
    """Where the text that starts at this line and has this checksum ends; None if it was edited."""
    running, wanted = 0, _unspelled(checksum)
    for index in range(start, len(lines)):
        if line := lines[index]:
            if " quizgen " in line and SEAL.search(line):
                break
            running = zlib.crc32(_essence(line), running)
        if running == wanted:
            return index + 1
    return None


def _essence(text: str) -> bytes:
    """Without what editors change: spacing, and the `#` that makes a line a comment."""
    return "".join(text.split()).replace("#", "").encode(errors="replace")


def _spelled(checksum: int) -> str:
    return f"{checksum:08x}".translate(_LETTERS)


def _unspelled(letters: str) -> int | None:
    digits = letters.translate(_DIGITS)
    return None if digits.strip("0123456789abcdef") else int(digits, 16)
