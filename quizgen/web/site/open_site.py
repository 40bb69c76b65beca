"""The course behind the site: what is kept in memory, and the work done between requests."""

import hashlib
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from werkzeug.exceptions import ServiceUnavailable

from quizgen.course.folder import RECORDS_FILE, SETTINGS_FILE, Course
from quizgen.course.links import open_store, site_settings, staff_of
from quizgen.course.storage import site_backups
from quizgen.course.storage.site_store import Person, SiteStore
from quizgen.course.students.directory import Directory
from quizgen.grading.online.collecting import collect, owe_again
from quizgen.grading.online.offers import Offer, class_of, online_states
from quizgen.grading.online.practice import Practice, opened_exercises
from quizgen.grading.state import QuizState
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student
from quizgen.render.course_look import look_of
from quizgen.shipped import files_stamp
from quizgen.web.desk.open_course import OpenCourse
from quizgen.web.site.limits import Rates, Waiting
from quizgen.web.site.shelf import Shelf

_ROUND_SECONDS = 0.5
_RUSH, _MOST_PUT_OFF = 40, 60
"""With more requests in a round, recording is put off, for up to so many rounds."""
_BACKUP_ROUNDS = 120
_HOMEWORK_PAUSE = 300
"""Homework goes into the records after so many seconds without an edit."""
_log = logging.getLogger(__name__)


class _Stamps(NamedTuple):
    settings: str = ""
    files: str = ""
    records: str = ""


class OpenSite:
    """Saving needs only `offers`, `shelf` and `store`, none of which waits for the records."""

    def __init__(self, root: Path) -> None:
        self.clock = time.time
        self.rates, self._waiting = Rates(), Waiting()
        self.offers: Mapping[str, Offer] = {}
        """By the name of the quiz's file."""
        self.students: Mapping[str, Student] = {}
        self.troubles: dict[str, str] = {}
        """What the instructor must mend. Meanwhile the site goes on as it was."""
        self.scores: dict[tuple[str, str], tuple[Offer, str]] = {}
        self.trial: tuple[str, SiteStore] | None = None
        """The student whom the instructor is viewing as, and where that work is thrown away."""
        self.practice = Practice()
        self._photos = threading.Lock()
        self._course, self._keeping = Course(root), threading.Lock()
        self._states: dict[str, QuizState] = {}
        self._stamps = _Stamps()
        self._closing = threading.Event()
        self._keeper = threading.Thread(target=self._keep)
        self.settings = site_settings(self._course)
        self.store = open_store(self._course)
        self.scans = self._course.scans
        self.course_id = hashlib.sha256(b"site" + self._course.records.secret).hexdigest()[:8]
        self.shelf = Shelf(root / RECORDS_FILE, self._waiting)
        self.marking = OpenCourse(root)
        self._read()

    def knows(self, person: Person) -> bool:
        if person.role == "student":
            return person.id in self.students
        return person in staff_of(self.settings)

    @contextmanager
    def turn(self, patient: bool = True) -> Iterator[Course]:
        """Hold it to read the records or to judge an answer."""
        with self._waiting.turn_at(self.marking.turn, patient):
            self.marking.follow_settings()
            yield self.marking.course

    def photo_turn(self) -> AbstractContextManager[None]:
        """One photo is decoded at a time, as it can fill 200 MB."""
        return self._waiting.turn_at(self._photos)

    def check_settings(self) -> None:
        """A slip in a name would otherwise leave a student without their extra time."""
        directory = Directory(list(self.students.values()))
        for name in self.settings.extra_time:
            try:
                directory.require(name)
            except QuizgenError as error:
                raise error.at(f"{SETTINGS_FILE}: site, extra_time") from None
        if self.settings.practice:
            opened_exercises(self._course.bank(), self.settings.practice)

    def catch_up(self) -> None:
        """See what staff have just changed, unless that is being done already."""
        if self._keeping.acquire(blocking=False):
            try:
                with self._noting("course"):
                    self._read()
            finally:
                self._keeping.release()

    def keep(self) -> None:
        """One round of the work between requests: follow the course, and hand in what has ended."""
        with self._keeping:
            with self._noting("course"):
                self._read()
            waiting = defaultdict(list)
            for sitting in self.store.unrecorded():
                waiting[sitting.quiz].append(sitting)
            for name, offer in self.offers.items():
                with self._noting(f"handing in {name}"):
                    state, sittings = self._states[name], waiting[offer.quiz.id]
                    collect(state, offer, self.store, sittings, self.clock(), _HOMEWORK_PAUSE)
        with suppress(ServiceUnavailable):
            for offer in self.offers.values():
                self.shelf.prepare(offer, waiting[offer.quiz.id], self.clock())

    def open(self) -> None:
        owe_again(self._course.records, self.store)
        self.keep()
        self._keeper.start()
        self.marking.open(warm=False)

    def close(self) -> None:
        self._closing.set()
        if self._keeper.is_alive():
            self._keeper.join()
            self.keep()
        self.marking.close()
        for each in (self.shelf, self.store, self._course):
            each.close()

    def _keep(self) -> None:
        spent, put_off, rounds = 0, 0, 0
        while not self._closing.wait(_ROUND_SECONDS):
            rush, spent = self.rates.spent - spent > _RUSH, self.rates.spent
            put_off = put_off + 1 if rush and put_off < _MOST_PUT_OFF else 0
            with self._noting("site"):
                if put_off:
                    self.catch_up()
                else:
                    self.keep()
                if (rounds := rounds + 1) % _BACKUP_ROUNDS == 0:
                    site_backups.keep_up(self._course.root)

    def _read(self) -> None:
        """Follow the course's files and records, working out again only what they have changed."""
        course, root = self._course, self._course.root
        settings = files_stamp(root / SETTINGS_FILE)
        if self._stamps.settings != settings:
            course = Course(root)
        files = files_stamp(*course.roster_files, *course.quiz_files)
        stamps = _Stamps(settings, files, files_stamp(root / RECORDS_FILE))
        if stamps == self._stamps:
            return
        self.settings = site_settings(course)
        self.title, self.look = course.settings.title or root.name, look_of(course)
        states, broken = online_states(course, self.store)
        # A slip in a quiz's file must not end the sittings that are under way.
        states |= {name: self._states[name] for name in broken if name in self._states}
        self.offers = {
            name: self.offers[name] if state is self._states.get(name) else Offer(state)
            for name, state in states.items()
        }
        self._course, self._states = course, states
        self._note("quizzes", "\n".join(broken.values()))
        enrolled = (offer.students.keys() for offer in self.offers.values())
        if stamps[:2] != self._stamps[:2] or not all(e <= self.students.keys() for e in enrolled):
            self.students = class_of(course, self.offers.values())
            with self._noting("settings"):
                self.check_settings()
        self._stamps = stamps

    @contextmanager
    def _noting(self, subject: str) -> Iterator[None]:
        try:
            yield
            self._note(subject, "")
        except (QuizgenError, OSError) as error:
            self._note(subject, str(error))
        except Exception as error:
            # Whatever went wrong, sittings must go on being handed in.
            self._note(subject, f"{subject}: {error!r}")

    def _note(self, subject: str, trouble: str) -> None:
        if not trouble:
            with suppress(KeyError):
                del self.troubles[subject]
        elif self.troubles.get(subject) != trouble:
            self.troubles[subject] = trouble
            _log.warning(trouble)
