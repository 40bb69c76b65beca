"""Limits that keep one person, or one slow command, from holding up everyone's saves."""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from werkzeug.exceptions import ServiceUnavailable, TooManyRequests

THREADS = 16
SLOW_COST = 5
"""Of a request that judges, draws or takes a photo. Any other costs 1."""
_BURST, _EACH_SECOND = 300, 8
_MOST_WAITING = THREADS - 4
_PATIENCE_SECONDS = 20


class Rates:
    """Each person has an allowance, which refills faster than anyone types."""

    def __init__(self) -> None:
        self._left: dict[Hashable, tuple[float, float]] = {}
        self._turn = threading.Lock()
        self.spent = 0
        """By everyone, so far."""

    def spend(self, person: Hashable, cost: int = 1) -> None:
        now = time.monotonic()
        with self._turn:
            self.spent += cost
            left, then = self._left.get(person, (_BURST, now))
            left = min(_BURST, left + (now - then) * _EACH_SECOND)
            self._left[person] = left - cost if left >= cost else left, now
        if left < cost:
            raise TooManyRequests(
                "That was too many requests at once. Wait a few seconds, and try again.",
                retry_after=2,
            )


class Waiting:
    """Lets only some of the server's threads wait, so that others are always free for saves."""

    def __init__(self) -> None:
        self._places = threading.Semaphore(_MOST_WAITING)

    @contextmanager
    def turn_at(self, lock: threading.Lock, patient: bool = True) -> Iterator[None]:
        busy = ServiceUnavailable(
            "The site is busy. Your saved answers are safe. Try again in a moment.", retry_after=3
        )
        if not self._places.acquire(blocking=False):
            raise busy
        try:
            if not lock.acquire(timeout=_PATIENCE_SECONDS if patient else 0.02):
                raise busy
            try:
                yield
            finally:
                lock.release()
        finally:
            self._places.release()
