"""The course behind the desk: whose turn it is to use it, and the work done between requests."""

import gc
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from quizgen.checker.memory import forget
from quizgen.course.folder import SETTINGS_FILE, Course
from quizgen.course.storage.records import DECISIONS, EDITIONS, REGRADINGS, RULES, SUBMISSIONS, Kind
from quizgen.exchange.results.files import write_results
from quizgen.exchange.results.report import keys_of
from quizgen.grading.review.review_queue import tally
from quizgen.grading.state import QuizState, quiz_state
from quizgen.heap import release_unused
from quizgen.model.errors import QuizgenError, UnusableRecords
from quizgen.model.progress import Progress
from quizgen.shipped import files_stamp
from quizgen.web.desk.jobs import Job, Outcome

_QUIET_SECONDS = 1.5
_SHEETS_A_STEP = 10
_MOST_OBJECTS = 1_700_000
"""About 200 MB, which is half of what the desk and its work may take together."""
_BEARING: Sequence[Kind[Any]] = DECISIONS, SUBMISSIONS, EDITIONS, REGRADINGS, RULES


class OpenCourse:
    """Hold `turn` while using the course, which has one connection to its records."""

    def __init__(self, root: Path) -> None:
        self.turn = threading.Lock()
        self.course = Course(root)
        self.jobs: dict[str, Job] = {}
        self.site: Job | None = None
        self.trouble: dict[Path, str] = {}
        """Why a quiz's `grades/` could not be written."""
        self.damage = ""
        """What was found wrong with the records after they had opened."""
        self._settings = files_stamp(root / SETTINGS_FILE)
        self._stale: dict[Path, object] = {}
        self._marked, self._closing = threading.Event(), threading.Event()
        self._threads: list[threading.Thread] = []

    @property
    def is_course(self) -> bool:
        return (self.course.root / SETTINGS_FILE).is_file()

    def records_trouble(self) -> str:
        """Why the records must be restored before anything else, if they must."""
        try:
            if self.is_course:
                self.course.records  # noqa: B018 (opening them is the check)
        except UnusableRecords as error:
            return str(error)
        return self.damage

    def follow_settings(self) -> None:
        stamp = files_stamp(self.course.root / SETTINGS_FILE)
        if stamp != self._settings:
            self.course.close()
            self.course, self._settings = Course(self.course.root), stamp

    def owe_grades(self, state: QuizState) -> None:
        """Have `grades/` written once the marker pauses, or else on closing."""
        self._stale[state.quiz.path] = object()
        self._marked.set()

    def catch_up(self, state: QuizState) -> None:
        """Owe `grades/` if they lag, as after work from the site, or a desk that was killed."""
        # Writing them would apply edited rules, whose moves a person is to see first.
        if not state.rules_edited and _grades_lag(state):
            self.owe_grades(state)

    def make_room(self) -> None:
        """For a process that is about to start. What is dropped is read again from `build/`."""
        if sys.getallocatedblocks() > _MOST_OBJECTS:
            while self.course.snapshots:
                with suppress(QuizgenError, OSError):
                    self.course.snapshots.popitem()[1][1].save()
            forget()
            release_unused()

    def stop_site(self) -> bool:
        """Whether there was one to stop."""
        site, self.site = self.site, None
        if site:
            site.stop()
        return site is not None

    def open(self, warm: bool = True) -> None:
        jobs = [self._keep_grades, self._warm] if warm else [self._keep_grades]
        self._threads = [threading.Thread(target=job) for job in jobs]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._closing.set()
        self._marked.set()
        for job in filter(None, [*self.jobs.values(), self.site]):
            job.stop()
        for thread in self._threads:
            thread.join()
        with self.turn, self.course:
            while self._stale:
                if (path := self._stale.popitem()[0]).exists():
                    write_results(quiz_state(self.course, path))

    def warming(self) -> Iterator[None]:
        """Fill the caches in small steps, the latest quiz first."""
        for path in reversed(self.course.quiz_files):
            # The pages say what is wrong with a quiz or an exercise.
            with suppress(QuizgenError, OSError):
                students = quiz_state(self.course, path).students
                for start in range(0, len(students), _SHEETS_A_STEP):
                    yield
                    state = quiz_state(self.course, path)
                    state.markbook.sheets(students[start : start + _SHEETS_A_STEP])
                yield
                state = quiz_state(self.course, path)
                tally(state)
                state.memory.save()
                self.catch_up(state)
                yield
                keys_of(state)
            # The collector would otherwise stall a request to walk a term's marks.
            gc.freeze()

    def _warm(self) -> None:
        steps = self.warming()
        # The pause lets a waiting request take its turn.
        while not self._closing.wait(0.001):
            with self.turn:
                if next(steps, "done"):
                    return

    def _keep_grades(self) -> None:
        while self._marked.wait() and not self._closing.is_set():
            self._marked.clear()
            if self._closing.wait(_QUIET_SECONDS):
                return
            # Beside other long work, it would double the memory.
            if not all(job.outcome for job in list(self.jobs.values())):
                self._marked.set()
            if not self._marked.is_set():
                for path, debt in self._stale.copy().items():
                    self._write_grades(path, debt)

    def _write_grades(self, path: Path, debt: object) -> None:
        """In a process of its own, since a thread would hold up the marker's next keystroke."""
        with self.turn:
            self.make_room()
        job = Job("Writing the grades", "")
        job.start(self.course.root, partial(_write_alone, path))
        outcome = job.wait()
        trouble = outcome.words if outcome.failed else ""
        with self.turn:
            if trouble:
                self.trouble[path] = trouble
                return
            self.trouble.pop(path, None)
            if self._stale[path] is debt:
                del self._stale[path]


def _write_alone(quiz: Path, course: Course, progress: Progress) -> Outcome:
    if quiz.exists():  # Undoing a new quiz removes its file.
        write_results(quiz_state(course, quiz))
    return Outcome("The grades are written.")


def _grades_lag(state: QuizState) -> bool:
    table, course = state.folder / "grades" / "grades.csv", state.course
    if not table.exists():
        return any(sheet.marks for sheet in state.sheets())
    lasts = (e for kind in _BEARING for e in course.records.entries(state.quiz.id, kind)[-1:])
    # The records keep whole seconds.
    times = [datetime.fromisoformat(each.at).timestamp() + 1 for each in lasts]
    times += (file.stat().st_mtime for file in course.roster_files if file.exists())
    return table.stat().st_mtime < max(times)
