"""The course behind the desk: whose turn it is to use it, and the work done between requests."""

import gc
import multiprocessing
import signal
import threading
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from multiprocessing.connection import Connection
from pathlib import Path

from quizgen.course.folder import SETTINGS_FILE, Course
from quizgen.course.quiz import QuizProblem
from quizgen.course.records import DECISIONS
from quizgen.exchange.results.files import write_results
from quizgen.exchange.results.report import keys_of
from quizgen.grading.review_queue import tally
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.errors import QuizgenError
from quizgen.shipped import files_stamp

_QUIET_SECONDS = 1.5
_SHEETS_A_STEP = 10


class OpenCourse:
    """Hold `turn` while using the course, which has one connection to its records."""

    def __init__(self, root: Path) -> None:
        self.turn = threading.Lock()
        self.course = Course(root)
        self.draft: list[QuizProblem] = []
        """The exercises chosen for a new quiz."""
        self.trouble: dict[Path, str] = {}
        """Why a quiz's `grades/` could not be written."""
        self._settings = files_stamp(root / SETTINGS_FILE)
        self._stale: dict[Path, object] = {}
        self._marked, self._closing = threading.Event(), threading.Event()
        self._threads: list[threading.Thread] = []

    def follow_settings(self) -> None:
        stamp = files_stamp(self.course.root / SETTINGS_FILE)
        if stamp != self._settings:
            self.course.close()
            self.course, self._settings = Course(self.course.root), stamp

    def owe_grades(self, state: QuizState) -> None:
        """Have `grades/` written once the marker pauses, or else on closing."""
        self._stale[state.quiz.path] = object()
        self._marked.set()

    def owes_grades(self, state: QuizState) -> bool:
        return state.quiz.path in self._stale

    def open(self, warm: bool = True) -> None:
        jobs = [self._keep_grades, self._warm] if warm else [self._keep_grades]
        self._threads = [threading.Thread(target=job) for job in jobs]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self._closing.set()
        self._marked.set()
        for thread in self._threads:
            thread.join()
        with self.turn, self.course:
            while self._stale:
                write_results(quiz_state(self.course, self._stale.popitem()[0]))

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
                if _grades_lag(state):
                    self.owe_grades(state)
                yield
                keys_of(state)
            # The collector would otherwise stall a request to walk a term's marks.
            gc.freeze()
        bank = self.course.bank()
        for name in bank.ids:
            yield
            with suppress(QuizgenError):
                bank[name]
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
            if not self._marked.is_set():
                for path, debt in self._stale.copy().items():
                    self._write_grades(path, debt)

    def _write_grades(self, path: Path, debt: object) -> None:
        """In a process of its own, since a thread would hold up the marker's next keystroke."""
        context = multiprocessing.get_context("spawn")
        troubles, report = context.Pipe(duplex=False)
        with troubles, report:
            writer = context.Process(target=_write_alone, args=(self.course.root, path, report))
            writer.start()
            writer.join()
            trouble = troubles.recv() if troubles.poll() else "The grades could not be written."
        with self.turn:
            if trouble:
                self.trouble[path] = trouble
                return
            self.trouble.pop(path, None)
            if self._stale[path] is debt:
                del self._stale[path]


def _write_alone(root: Path, quiz: Path, report: Connection) -> None:
    """Write a quiz's `grades/`, and report the trouble, if there is any."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        with Course(root) as course:
            write_results(quiz_state(course, quiz))
        report.send("")
    except (QuizgenError, OSError) as error:
        report.send(str(error)[:1000])


def _grades_lag(state: QuizState) -> bool:
    """Whether the last mark is newer than `grades/`, as it is after a desk was killed."""
    decisions = state.course.records.entries(state.quiz.id, DECISIONS)
    table = state.folder / "grades" / "grades.csv"
    if not decisions or not any(sheet.marks for sheet in state.sheets()):
        return False
    # The records keep whole seconds.
    decided = datetime.fromisoformat(decisions[-1].at).timestamp() + 1
    return not table.exists() or table.stat().st_mtime < decided
