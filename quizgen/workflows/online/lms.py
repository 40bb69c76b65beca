"""Connecting the site to an LMS, and looking after the connection."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from quizgen.course.folder import SETTINGS_FILE, Course, QuizName
from quizgen.course.links import open_store, site_settings
from quizgen.course.storage.site_store import SiteStore
from quizgen.exchange.lti import passback
from quizgen.exchange.lti.accounts import Class, match_by_hand, match_waiting, meet
from quizgen.exchange.lti.class_list import learners, roster_of
from quizgen.exchange.lti.keys import ToolKey
from quizgen.exchange.lti.store import FOLDER, Account
from quizgen.exchange.lti.tool import Tool
from quizgen.files import write_file
from quizgen.grading.online.offers import Offer, class_of, online_states
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student
from quizgen.tables.spreadsheet import spreadsheet_bytes

ROSTER = Path(FOLDER, "roster.csv")


class Status(NamedTuple):
    waiting: list[Account]
    cells: list[passback.Cell]
    unlinked: list[str]
    """The quizzes on the site that have no column in the LMS."""
    arrived: int


class Roster(NamedTuple):
    students: list[Student]
    new: list[Student]
    absent: list[Student]
    """On the course's roster, but not in the LMS."""
    left_out: list[Account]
    in_use: bool


def setup(course: Course) -> tuple[str, str]:
    """The site's address and its public key."""
    course.stated_id()
    return site_settings(course).address, ToolKey(course.root).public


def status(course: Course, quiz: QuizName | None = None, *, send: bool = False) -> Status:
    """With `send`, what is owed goes first, without waiting for its next try."""
    wanted = quiz and course.quiz(quiz).id
    with _connected(course) as (tool, site, students):

        def cells() -> list[passback.Cell]:
            platforms, turn = course.settings.site.lms, lambda: nullcontext(course)
            found = passback.cells(tool, platforms, students, site, turn, time.time())
            return [cell for cell in found if wanted in (None, cell.column.quiz)]

        waiting, arrived = match_waiting(tool.store, students), 0
        if send:
            with passback.sending(tool):
                arrived = passback.send(tool, [cell for cell in cells() if cell.owed], time.time)
        found = cells()
        online = {state.quiz.id for state in online_states(course, site)[0].values()}
        unlinked = ({wanted} if wanted else online) - {cell.column.quiz for cell in found}
        return Status(waiting, found, sorted(map(str, unlinked)), arrived)


def match(course: Course, account: str, student: str | None) -> Account:
    with _connected(course) as (tool, _, students):
        who = None if student is None else students.directory.require(student)
        return match_by_hand(tool.store, students, account, who)


def roster(course: Course) -> Roster:
    """Write the LMS's class to a file of its own. The course's other rosters are left alone."""
    with _connected(course) as (tool, _, known):
        accounts = meet(tool.store, learners(tool, course.settings.site.lms), known)
    students, left_out = roster_of(accounts, known)
    if not students:
        raise QuizgenError(
            "The LMS lists no student who can be put on a roster, so none was written. "
            "`quizgen lti status` shows those who wait to be matched."
        )
    path = course.root / ROSTER
    rows = [(each.id, each.name, each.email, each.section, each.login) for each in students]
    write_file(path, spreadsheet_bytes([("id", "name", "email", "section", "login"), *rows], path))
    listed = {each.id for each in students}
    return Roster(
        students,
        [each for each in students if each.id not in known.students],
        [each for each in known.students.values() if each.id not in listed],
        left_out,
        path in course.roster_files,
    )


@contextmanager
def _connected(course: Course) -> Iterator[tuple[Tool, SiteStore, Class]]:
    with closing(open_store(course)) as site:
        if not site_settings(course).lms:
            raise QuizgenError(
                "there is no [[site.lms]] yet. `quizgen lti setup` says what to add.",
                course.root / SETTINGS_FILE,
            )
        offers = map(Offer, online_states(course, site)[0].values())
        with closing(Tool(course.root)) as tool:
            yield tool, site, Class(class_of(course, offers))
