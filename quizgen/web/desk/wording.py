"""Messages from below are written for the terminal. On a page they name the desk's own places."""

import re

_STUDENTS_PAGE = "See the student's page."
INSTEAD = {
    "amend": "Amend the papers on the quiz's page.",
    "assign": "Say which under “Files in doubt”.",
    "build": "Build the quiz from its page.",
    "desk": "Confirm the name under “Files in doubt”, or excuse those who were absent.",
    "excuse": "The excuse can be taken back on the student's page.",
    "extend": "Record the time, or waive lateness, under “Files in doubt”.",
    "list": "See the bank.",
    "mark": "Give it a score.",
    "restore": "Restore a copy of the records.",
    "review": "Enter its marks in the marks grid.",
    "show": _STUDENTS_PAGE,
    "withdraw": "Files can be withdrawn on the student's page.",
}
"""By command. The clause that names any other command, or an option, is left out."""

REWORDED = {
    r"(?<=drawn\.) Choose:(?:\n +quizgen .*)+(?:\nOr add .*)?": (
        " Amend the papers, or draw new ones, on the quiz's page."
    ),
    r" Choose:\n +quizgen restore .*\n.*": "",
    r"`quizgen build --redraw` makes new ones": "draw new ones on the quiz's page",
    r"(?:with )?`quizgen build --redraw`": "on the quiz's page",
    r"run `quizgen build --class-notebook`": "make the class notebook under “Hand out”",
    r"Or add --skip-open to .*": "Or make a choice under “Students in review”.",
    r"until you run `quizgen regrade .*`": "until you regrade under “Corrections”",
    r"the `lti` extra\. Install .*": "the “lti” extra. Have quizgen installed with it.",
    r"`quizgen void` drops the part": "The part can be voided under “Corrections”",
    r"with `quizgen makeup`": "on the students' pages",
    r"Make-up papers go only with --makeup": "Make-up papers are mailed by their own button",
    r"Give a due date here too": "First give a due date on the student's page",
    r"Run this again": "Make it again",
    r"run the command again": "try again",
    r"[Rr]un `quizgen amend`": "Amend the papers",
    r"If it came from Moodle, grade the .*": "Settle that under “Files in doubt”.",
    r"Give `quizgen grade` the": "Take in the",
    r"Say whose paper this fits with --student": "Choose whose paper this fits",
    r"its letter together with --student": "its letter, and choose the student",
    r"Set QUIZGEN_SMTP_PASSWORD to it": "Type the password, and send again",
    r"add --worksheet": "choose the grading worksheet too",
    r"--missing zero writes": "“Missing work: Zero” writes",
    r"with --column": "in the box “Column”",
    r"--column(?= is| names)": "“Column”",
    r"add that number, as in --out-of 100": "type that number under “Out of”",
    r"Leave out --out-of": "Leave “Out of” empty",
    r"--out-of(?= is)": "“Out of”",
    r"the file of --into": "your LMS's file",
    r"`quizgen (?:gradebook|export|links|feedback)` wrote": "the desk wrote",
    r"Give --out another name, or delete the file": "Move or delete the file",
    r"a course's records; .*": "a course's records, and nobody's work",
    r"In the folder of quizgen's source, run `pip install .*": (
        "Have quizgen installed with its `scan` extra, as the manual's page on scanning says."
    ),
}
"""Phrases that have a twin on the desk. They are replaced before anything is left out."""

_PHRASES = re.compile("|".join(f"({each})" for each in REWORDED))
_TWINS = list(REWORDED.values())
_COMMAND = re.compile(r"(?:`|^\s+)quizgen (\w+)")
_FOR_THE_TERMINAL = re.compile(r"(?:`|^\s+)quizgen \w|[ (]--[a-z]{2}|[Rr]un (this|the command)")
_ASIDE = re.compile(r" \((?:--[a-z-]+|`quizgen [^)]*)\)")
_SENTENCES = re.compile(r"(?<=[.?!]) +(?=[A-Z`-])")
_CLAUSES = re.compile(r"(?=; |, (?:so|or|unless|then|with) )")


def for_the_desk(message: str) -> str:
    message = _PHRASES.sub(lambda found: _TWINS[(found.lastindex or 1) - 1], message)
    if not any(map(_FOR_THE_TERMINAL.search, message.splitlines())):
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
