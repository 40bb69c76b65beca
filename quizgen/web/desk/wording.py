"""Messages from below are written for the terminal. On a page they name the desk's own places."""

import re

_STUDENTS_PAGE = "See the student's page."
INSTEAD = {
    "assign": "Say which under “Files in doubt”.",
    "build": "Build the quiz from its page.",
    "desk": "Confirm the name under “Files in doubt”, or excuse those who were absent.",
    "excuse": "The excuse can be taken back on the student's page.",
    "extend": "Record the time, or waive lateness, under “Files in doubt”.",
    "list": "See the bank.",
    "mark": "Give it a score.",
    "review": "Enter its marks in the marks grid.",
    "show": _STUDENTS_PAGE,
    "withdraw": "Files can be withdrawn on the student's page.",
}
"""By command. The clause that names any other command, or an option, is left out."""

_COMMAND = re.compile(r"(?:`|^\s+)quizgen (\w+)")
_FOR_THE_TERMINAL = re.compile(r"(?:`|^\s+)quizgen \w|[ (]--[a-z]{3}|[Rr]un (this|the command)")
_ASIDE = re.compile(r" \((?:--[a-z-]+|`quizgen [^)]*)\)")
_SENTENCES = re.compile(r"(?<=[.?!]) +(?=[A-Z`-])")
_CLAUSES = re.compile(r"(?=; |, (?:so|or|unless|then|with) )")
# With damaged records no page works, so the command is the only way back.
_KEPT = "`quizgen restore"


def for_the_desk(message: str) -> str:
    if _KEPT in message or not any(map(_FOR_THE_TERMINAL.search, message.splitlines())):
        return message
    lines = (
        " ".join(filter(None, map(_sentence, _SENTENCES.split(_ASIDE.sub("", line)))))
        for line in message.splitlines()
    )
    return "\n".join(dict.fromkeys(filter(None, lines))) or "That cannot be done here."


def _sentence(sentence: str) -> str:
    clauses = _CLAUSES.split(sentence)
    cut = next((n for n, each in enumerate(clauses) if _FOR_THE_TERMINAL.search(each)), None)
    if cut is None:
        return sentence
    command = _COMMAND.search(sentence)
    # "FILE: run ..." still says which file is meant.
    place, colon, _ = clauses[0].partition(": ")
    kept = "".join(clauses[:cut]) or (
        place if colon and not _FOR_THE_TERMINAL.search(place) else ""
    )
    return f"{kept}{'.' * bool(kept)} {INSTEAD.get(command[1], '') if command else ''}".strip()
