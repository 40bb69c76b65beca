"""A quiz from its build to the gradebook, through the command line and through Python."""

import csv
import shutil
import socket
import ssl
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import classes
from measuring import Cost, measure, quizgen

STUDENT = "0000001"


class Step(NamedTuple):
    name: str
    command: str
    call: str
    """The same in Python, where `course` is the course and `quiz` is the quiz's name."""
    prepare: Callable[[Path], object] = lambda root: None
    """What a person does first. It is not timed."""


def hand_in(root: Path) -> None:
    if not (root / "handed-in").exists():
        classes.hand_in(root)


def change_an_answer(root: Path) -> None:
    changed = root / f"handed-in/{STUDENT}.ipynb"
    changed.write_text(changed.read_text().replace("Answer 1a: ", "Answer 1a: 2*"))


def _fill_the_grid(root: Path) -> None:
    with (root / "grid.csv").open(encoding="utf-8-sig", newline="") as file:
        titles, *rows = csv.reader(file)
    column = next(index for index, title in enumerate(titles) if title.startswith("2a"))
    for row in rows:
        row[column] = "0.25"
    with (root / "grid.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([titles, *rows])


def reword_a_solution(root: Path) -> None:
    """In a course's own copy of the first exercise, so that every paper changes."""
    variant = classes.papers_of(root, 1)[0].variants[0]
    source = classes.source_of(variant.problem).read_text()
    copy = root / f"problem_bank/{variant.problem}.md"
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(source.replace("\n\n> ", "\n\n> Note this. "))


STEPS = (
    Step(
        "build, notebooks only",
        "build bench --only notebook",
        "build(course, quiz, only=['notebook'])",
    ),
    Step(
        "send the notebooks",
        "send bench --only notebook --yes",
        "send(course, quiz, only=['notebook'], dry_run=False)",
    ),
    Step("grade", "grade bench handed-in", "grade(course, quiz, 'handed-in')", hand_in),
    Step(
        "grade the folder, after one change",
        "grade bench handed-in",
        "grade(course, quiz, 'handed-in')",
        change_an_answer,
    ),
    Step("show", f"show bench {STUDENT}", f"show(course, quiz, '{STUDENT}')"),
    Step("mark", f"mark bench {STUDENT} 1a 0.25", f"mark(course, quiz, '{STUDENT}', '1a', 0.25)"),
    Step("excuse", "excuse bench 0000002", "excuse(course, quiz, '0000002')"),
    Step("extend", "extend bench 0000003", "extend(course, quiz, '0000003')"),
    Step("withdraw", "withdraw bench 0000004.ipynb", "withdraw(course, quiz, '0000004.ipynb')"),
    Step(
        "assign",
        "assign bench 0000005.ipynb 0000005",
        "assign(course, quiz, '0000005.ipynb', '0000005')",
    ),
    Step("void", "void bench 1b --yes", "void(course, quiz, '1b')"),
    Step(
        "accept",
        f"accept bench 1a 12345 --student {STUDENT} --yes",
        f"accept(course, quiz, '1a', '12345', student='{STUDENT}')",
    ),
    Step(
        "review export",
        "review export bench --pen --out grid.csv",
        "review_export(course, quiz, pen=True, out='grid.csv')",
    ),
    Step(
        "review merge, a mark for everyone",
        "review merge bench grid.csv",
        "review_merge(course, quiz, 'grid.csv')",
        _fill_the_grid,
    ),
    Step(
        "amend a solution on every paper",
        "amend bench --yes",
        "amend(course, quiz)",
        reword_a_solution,
    ),
    Step("regrade", "regrade bench --yes", "regrade(course, quiz)"),
    Step(
        "gradebook",
        "gradebook bench --out term.xlsx --force",
        "gradebook(course, quiz, out='term.xlsx', force=True)",
    ),
    Step("links", "links --out links.csv", "links(course, out='links.csv')"),
    Step(
        "export",
        "export bench --to moodle --out pools.xml",
        "export(course, quiz, to='moodle', out='pools.xml')",
    ),
    Step(
        "send the feedback",
        "send bench --feedback --in-review --yes",
        "send(course, quiz, what='feedback', in_review=True, dry_run=False)",
    ),
    Step("feedback PDFs", "feedback bench", "feedback(course, quiz)"),
    Step("makeup", "makeup bench 0000002", "makeup(course, quiz, ['0000002'])"),
    Step("build, all files", "build bench", "build(course, quiz)"),
)


def by_command(root: Path, step: Step) -> Cost:
    return quizgen(root, *step.command.split())


def by_python(root: Path, step: Step) -> Cost:
    program = f"import quizgen; course, quiz = quizgen.Course(), 'bench'; quizgen.{step.call}"
    return measure([sys.executable, "-c", program], root)


WAYS = {"command": by_command, "python": by_python}


def run(new_course: Path, skip: tuple[str, ...], way: str) -> Iterator[tuple[str, Cost]]:
    """Each step in turn, on a copy of the course."""
    root = shutil.copytree(new_course, new_course.with_name(f"{new_course.name}-{way}"))
    with mail_server(root):
        for step in STEPS:
            if not step.name.startswith(skip):
                step.prepare(root)
                yield step.name, WAYS[way](root, step)
    shutil.rmtree(root)


class _Discarding:
    async def handle_DATA(self, *_: object) -> str:
        return "250 OK"


@contextmanager
def mail_server(root: Path) -> Iterator[None]:
    """On loopback and in this process, so that its time is not counted."""
    import trustme
    from aiosmtpd.controller import Controller

    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(root / "ca.pem")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with (root / "course.toml").open("a") as settings:
        settings.write(
            f'\n[mail]\nhost = "127.0.0.1"\nport = {port}\nca_file = "ca.pem"\n'
            'from = "Lecturer <lecturer@example.edu>"\n'
        )
    server = Controller(_Discarding(), hostname="127.0.0.1", port=port, tls_context=context)
    server.start()
    try:
        yield
    finally:
        server.stop()
