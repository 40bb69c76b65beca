"""Measure quizgen beside its peers. See docs/performance.md for what to install first."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import classes
import commands
import desk
import desk_week
import peers
import r_exams
from classes import QUIZ
from measuring import Cost, quizgen, report

LEADS = ["intro/capture-recapture", "likelihood/binomial-k", "sufficiency/uniform-mss"]
CLASS = 300
PEER_STUDENTS = 20
WAYS = {way: partial(commands.run, way=way) for way in commands.WAYS} | {"desk": desk_week.run}


def building(scratch: Path, options: argparse.Namespace) -> None:
    size = CLASS
    leads = classes.make_course(scratch / "leads", size, LEADS)
    report("build, lead exercises, all files", quizgen(leads, "build", QUIZ), size)
    for parts in (2, 0):
        root = classes.make_course(scratch / f"five-{parts}", size, options.exercises, parts)
        ours = quizgen(root, "build", QUIZ, "--only", "pdf,key")
        papers = classes.papers_of(root, PEER_STUDENTS)
        report(f"build papers and keys, {len(list(papers[0].parts()))} parts", ours, size)
        if parts:
            _beside_r_exams(scratch, size, ours)
        if shutil.which("pdflatex"):
            theirs = peers.pdflatex(papers, root / "pdflatex")
            report(f"Jinja with pdflatex, {len(papers)} students", theirs, len(papers))
            ratio = theirs.cpu / len(papers) / (ours.cpu / size)
            print(f"  quizgen is {ratio:.1f}x as fast")
    with (root / "roster.csv").open("a") as roster:
        roster.write("late,Late Student,late@example.edu,A\n")
    report("rebuild after one student joins", quizgen(root, "build", QUIZ, "--only", "pdf,key"))


def _beside_r_exams(scratch: Path, size: int, from_bank: Cost) -> None:
    root = r_exams.our_course(scratch / "alike", size)
    alike = quizgen(root, "build", QUIZ, "--only", "pdf,key")
    report("the same, with the exercises given to R/exams", alike, size)
    if not r_exams.is_installed():
        print("  R/exams is not installed, so it is skipped")
        return
    theirs = r_exams.seconds_a_student(scratch / "r-exams", PEER_STUDENTS)
    ratios = [theirs / (each.cpu / size) for each in (alike, from_bank)]
    print(
        f"  R/exams takes {1000 * theirs:.0f} ms of CPU each. quizgen is {ratios[0]:.1f}x as fast "
        f"on its exercises, and {ratios[1]:.1f}x on the bank's"
    )


def grading(scratch: Path, options: argparse.Namespace) -> None:
    root = classes.make_course(scratch / "course", CLASS, LEADS)
    quizgen(root, "build", QUIZ, "--only", "notebook")
    ours = quizgen(root, "grade", QUIZ, classes.hand_in(root))
    report("grade the lead exercises, with feedback", ours, CLASS)
    if not shutil.which("nbgrader"):
        print("  nbgrader is not installed, so it is skipped")
        return
    papers = classes.papers_of(root, PEER_STUDENTS)
    autograde, feedback = peers.nbgrader(papers, scratch / "nbgrader")
    report(f"nbgrader autograde, {len(papers)} students", autograde, len(papers))
    report("nbgrader autograde and feedback", autograde + feedback, len(papers))
    alone, both = (
        each.cpu / len(papers) / (ours.cpu / CLASS) for each in (autograde, autograde + feedback)
    )
    print(f"  quizgen is {alone:.0f}x and {both:.0f}x as fast")


def every_command(scratch: Path, options: argparse.Namespace) -> None:
    for size in options.students:
        course = classes.make_course(scratch / str(size), size, options.exercises[:4], parts=3)
        for way in options.through:
            print(f"{size:,} students, by {way}")
            for name, cost in WAYS[way](course, tuple(options.skip)):
                report(f"  {name}", cost, size)


def desk_pages(scratch: Path, options: argparse.Namespace) -> None:
    for size in options.students:
        desk.main(scratch / str(size), size, options.quizzes)


def starting(scratch: Path, options: argparse.Namespace) -> None:
    for command in (("--help",), ("list",), ("preview", options.exercises[0]), ("demo",)):
        report(" ".join(command), quizgen(scratch, *command))
    print(f"{'preview --watch, from a save to its pages':46}{_watched(scratch):7.2f} s wall")


def _watched(scratch: Path) -> float:
    quizgen(scratch, "new", "mine/coin")
    source = scratch / "problem_bank/mine/coin.md"
    command = [sys.executable, "-um", "quizgen", "preview", "mine/coin", "--watch"]
    with subprocess.Popen(command, cwd=scratch, stdout=subprocess.PIPE, text=True) as process:
        redrawn = (line for line in process.stdout if "key-1.ipynb" in line or "Redrawn" in line)
        next(redrawn)
        started = time.perf_counter()
        source.write_text(source.read_text().replace("A coin", "One coin"))
        next(redrawn)
        process.terminate()
        return time.perf_counter() - started


def _module(name: str) -> Callable[[Path, argparse.Namespace], None]:
    return lambda scratch, options: __import__(name).main()


SUITES = {"building": building, "grading": grading, "commands": every_command, "starting": starting}
SUITES |= {"desk": desk_pages} | {name: _module(name) for name in ("checking", "scanning")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; by default, all")
    parser.add_argument("--students", type=int, nargs="+", default=[30, 300, 3000])
    parser.add_argument("--quizzes", type=int, default=2, help="graded ones, for the desk's pages")
    parser.add_argument("--through", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--skip", nargs="+", default=[], help="commands, by how their rows begin")
    parser.add_argument("--seed", type=int, default=1, help="picks the five exercises")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {min(unknown)}")
    options.exercises = classes.pick_exercises(options.seed)
    print(f"Exercises: {', '.join(options.exercises)}")
    for name in options.suites or SUITES:
        print(f"\n{name.capitalize()}")
        with tempfile.TemporaryDirectory() as scratch:
            SUITES[name](Path(scratch), options)


if __name__ == "__main__":
    main()
