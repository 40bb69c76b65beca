"""Run a command, and measure it together with every process that it starts."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_SAMPLE_SECONDS = 0.02
# An installed package has its bytecode, so a checkout must be allowed to keep its own.
_ENVIRONMENT = {
    **os.environ,
    "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    "PYTHONDONTWRITEBYTECODE": "",
}


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float
    """The peak, over time, of the memory that all its processes hold; shared pages count once."""

    def __add__(self, other: "Cost") -> "Cost":
        peak = max(self.megabytes, other.megabytes)
        return Cost(self.cpu + other.cpu, self.wall + other.wall, peak)


def measure(command: Sequence[object], folder: Path) -> Cost:
    before, started, peak = _children_cpu(), time.perf_counter(), 0.0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(
            list(map(str, command)),
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=_ENVIRONMENT,
        )
        while process.poll() is None:
            peak = max(peak, memory_of(process))
            # Reading memory maps is itself work, so long runs are sampled less often.
            time.sleep(min(_SAMPLE_SECONDS * (1 + time.perf_counter() - started), 0.2))
        if process.returncode:
            output.seek(0)
            sys.exit(f"{command} failed:\n{output.read().decode()[-2000:]}")
    return Cost(_children_cpu() - before, time.perf_counter() - started, peak)


def memory_of(process: psutil.Process) -> float:
    """The megabytes that it and its children hold, or 0 if one of them has just ended."""
    with suppress(psutil.Error):
        family = [process, *process.children(recursive=True)]
        return sum(each.memory_full_info().pss for each in family) / 2**20
    return 0


def quizgen(folder: Path, *arguments: object) -> Cost:
    return measure([sys.executable, "-m", "quizgen", *arguments], folder)


def report(name: str, cost: Cost, students: int = 0) -> None:
    each = f"{1000 * cost.cpu / students:8.1f} ms of CPU each" if students else ""
    figures = f"{cost.cpu:7.2f} s CPU {cost.wall:7.2f} s wall {cost.megabytes:5.0f} MB"
    print(f"{name:46}{figures}{each}", flush=True)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
