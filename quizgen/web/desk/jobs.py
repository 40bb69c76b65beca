"""Long work, each piece in a process of its own, so that the desk goes on answering."""

import logging
import multiprocessing
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple, TypeVar

from quizgen.course.folder import Course
from quizgen.grading.intake.batches import Intake
from quizgen.model.errors import QuizgenError
from quizgen.model.progress import Progress
from quizgen.web.cores import use_any_core

T = TypeVar("T")


class Step(NamedTuple):
    title: str
    done: int
    total: int


@dataclass
class Outcome:
    words: str
    notes: Sequence[str] = ()
    file: Path | None = None
    """To download."""
    intake: Intake | None = None
    failed: bool = False
    action: int = 0
    """The number of the action that it recorded, or followed."""
    brief: bool = False
    """Whether there is nothing to read, so that the desk goes straight on."""


Work = Callable[[Course, Progress], Outcome]
"""It goes to another process, so it must be a module's function, or a `partial` of one."""


class Job:
    def __init__(self, title: str, place: str, quiz: str = "") -> None:
        self.title, self.place, self.quiz = title, place, quiz
        self.step = Step("Starting", 0, 0)
        self.outcome: Outcome | None = None
        self.after = 0
        """The last entry in the records when it was begun."""
        self.seen = False
        """Whether its outcome has been shown."""
        self._running: tuple[BaseProcess, threading.Thread] | None = None

    def start(self, root: Path, work: Work) -> None:
        context = multiprocessing.get_context("spawn")
        news, report = context.Pipe(duplex=False)
        with report:
            process = context.Process(target=_alone, args=(root, work, report))
            process.start()
        self._running = process, threading.Thread(target=self._listen, args=(news, process))
        self._running[1].start()

    def stop(self) -> None:
        """Records and files are written in single steps, so this leaves none half done."""
        if self._running:
            self._running[0].terminate()
            self.wait()

    def wait(self) -> Outcome:
        if self._running:
            self._running[1].join()
        assert self.outcome
        return self.outcome

    def hear(self, news: Step | Outcome) -> None:
        if isinstance(news, Step):
            self.step = news
        else:
            self.outcome = news

    def _listen(self, news: Connection, process: BaseProcess) -> None:
        with news, suppress(EOFError, OSError):
            while not self.outcome:
                self.hear(news.recv())
        self.outcome = self.outcome or Outcome("It broke off before it was done.", failed=True)
        process.join()


def carry_out(root: Path, work: Work, tell: Callable[[Step | Outcome], None]) -> None:
    def progress(steps: Iterable[T], title: str, total: int | None = None) -> Iterator[T]:
        total = total or (len(steps) if isinstance(steps, Sized) else 0)
        for done, step in enumerate(steps):
            tell(Step(title, done, total))
            yield step

    with warnings() as notes:
        try:
            with Course(root) as course:
                outcome = work(course, progress)
        except (QuizgenError, OSError) as error:
            outcome = Outcome(str(error), failed=True)
    outcome.notes = list(dict.fromkeys([*outcome.notes, *notes]))
    tell(outcome)


@contextmanager
def warnings() -> Iterator[list[str]]:
    """Once the block ends, the list holds what a command would have printed meanwhile."""
    log, handler = logging.getLogger("quizgen"), BufferingHandler(2**31)
    notes: list[str] = []
    log.addHandler(handler)
    try:
        yield notes
    finally:
        log.removeHandler(handler)
        notes += dict.fromkeys(record.getMessage() for record in handler.buffer)


def _alone(root: Path, work: Work, report: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    use_any_core()
    with report, suppress(BrokenPipeError):
        carry_out(root, work, report.send)
