"""Which of the computer's cores a server and its helpers run on, where the system lets us say."""

import os
import sys
import threading
from contextlib import suppress


def keep_to_one_core() -> None:
    """Python runs one thread at a time, and passing that turn between cores is slow under load."""
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        for thread in threading.enumerate():
            with suppress(OSError):
                os.sched_setaffinity(thread.native_id or 0, {cores[os.getpid() % len(cores)]})


def use_any_core() -> None:
    """For a process that such a server has started, which must not share the server's core."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(0, range(os.cpu_count() or 1))
