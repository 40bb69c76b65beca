"""Write a quiz's papers and keys from the records."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path

import msgspec

from quizgen.authoring.parameters import readable
from quizgen.course.storage.records import Issue
from quizgen.files import file_stem, write_file
from quizgen.grading.page_fits import Fits
from quizgen.grading.state import MAKEUP_FOLDER, QuizState
from quizgen.model.paper import Paper, Series
from quizgen.model.progress import Progress
from quizgen.model.shown import shown
from quizgen.model.student import Student
from quizgen.render.class_files import OUTPUTS, Handout, publish
from quizgen.render.manifest import digest, look_digest
from quizgen.render.notebook.documents import class_notebook_text, notebook_text, validate_notebook
from quizgen.submissions.staff_files import key_table

CLASS_NOTEBOOK = "class.ipynb"
_PRINTED = ".printed"
"""Is there only once a printing has ended, and holds a hash of what it was made from."""


def print_papers(state: QuizState, only: Collection[str], progress: Progress) -> list[str]:
    """Returns notes for the instructor."""
    with state.writing() as state:
        made_from = _made_from(state)
        (state.folder / _PRINTED).unlink(missing_ok=True)
        notes = [
            f"course.toml: large_print names {name}, who is not in this class."
            for name in Fits(state).unknown
        ]
        if state.edition.versions:
            notes += _print_versions(state, only, progress)
        else:
            notes += _print_named(state, "own", state.folder, only, progress)
        # Files of papers that were taken back must go.
        if state.current("makeup") or (state.folder / MAKEUP_FOLDER).exists():
            notes += _print_named(state, "makeup", state.folder / MAKEUP_FOLDER, only, progress)
        if state.current("pool") or (state.folder / "pool").exists():
            notes += _print_pool(state, only, progress)
        write_file(state.folder / _PRINTED, made_from)
    return notes


def keep_files(state: QuizState) -> bool:
    """If only solutions have changed since the last printing, and no file shows one, it stands."""
    with state.writing() as state:
        keys = any(any(state.folder.glob(name)) for name in ("keys/*", "*/keys/*"))
        reworded = state.memory.reworded
        if keys or not reworded or not files_are_current(state, reworded):
            return False
        write_file(state.folder / _PRINTED, _made_from(state))
    return True


def files_are_current(state: QuizState, instead: Mapping[str, Issue] | None = None) -> bool:
    """Whether every file to hand out that is there fits the papers and the class as they stand."""
    try:
        return (state.folder / _PRINTED).read_text(encoding="ascii") == _made_from(state, instead)
    except (OSError, ValueError):
        return False


def _made_from(state: QuizState, instead: Mapping[str, Issue] | None = None) -> str:
    """Earlier states of papers may stand `instead` of these digests."""
    issues = ((instead or {}).get(each.digest, each) for each in state.history.standing)
    papers, file = [(each.code, each.digest) for each in issues], state.quiz.file
    room = file.space, [each.space for each in file.problem], state.course.settings.large_print
    look = look_digest(state.look), state.heading
    return digest(papers, state.edition.drawing, state.enrolled, file.spares, room, look)


def print_student(
    state: QuizState, student: Student, only: Collection[str], progress: Progress
) -> list[str]:
    """Write this student's files, and touch no others."""
    notes = []
    with state.writing() as state:
        fits = Fits(state)
        for issue, folder in (
            (state.dealt.get(student.id) or state.current("own").get(student.id), state.folder),
            (state.current("makeup").get(student.id), state.folder / MAKEUP_FOLDER),
        ):
            if issue:
                handout = _handout(state.papers[issue.code], student, fits)
                notes += _publish(state, folder, [handout], [], only, progress, alone=True)
    return notes


def print_makeups(state: QuizState, progress: Progress) -> None:
    with state.writing() as state:
        _print_named(state, "makeup", state.folder / MAKEUP_FOLDER, OUTPUTS, progress)


def _in_print_order(students: Iterable[Student]) -> list[Student]:
    return sorted(students, key=lambda student: student.order)


def _print_named(
    state: QuizState, series: Series, folder: Path, only: Collection[str], progress: Progress
) -> list[str]:
    issues = state.current(series)
    students = [student for student in _in_print_order(state.enrolled) if student.id in issues]
    fits = Fits(state)
    handouts = [_handout(state.papers[issues[s.id].code], s, fits) for s in students]
    if _wants_keys(folder, only):
        _write_keys(state, folder, students, handouts)
    return _publish(state, folder, handouts, [each.stem for each in handouts], only, progress)


def _print_versions(state: QuizState, only: Collection[str], progress: Progress) -> list[str]:
    handouts = _unnamed(state, "version")
    spares = len(handouts) if state.quiz.file.spares is None else state.quiz.file.spares
    by_code = {each.paper.code: each for each in handouts}
    stack = [by_code[issue.code] for issue in state.dealt.values()]
    stack += islice(cycle(handouts), len(stack), len(stack) + spares)
    fits, notes = Fits(state), []
    for place, (who, issue) in enumerate(state.dealt.items()):
        if who in fits.sizes:
            stack[place] = _handout(state.papers[issue.code], state.everyone[who], fits)
            notes.append(f"Copy {place + 1} in print.pdf is in large print, for {who}.")
    handouts = list({each.stem: each for each in (*handouts, *stack)}.values())
    if _wants_keys(state.folder, only):
        _write_keys(state, state.folder, _in_print_order(state.enrolled), stack)
    stems = [each.stem for each in stack]
    return _publish(state, state.folder, handouts, stems, only, progress) + notes * ("pdf" in only)


def _print_pool(state: QuizState, only: Collection[str], progress: Progress) -> list[str]:
    handouts = _unnamed(state, "pool")
    if not handouts:
        (state.folder / CLASS_NOTEBOOK).unlink(missing_ok=True)
    elif "notebook" in only or (state.folder / CLASS_NOTEBOOK).exists():
        text = class_notebook_text(state.look, state.heading, [shown(h.paper) for h in handouts])
        write_file(state.folder / CLASS_NOTEBOOK, text)
    return _publish(state, state.folder / "pool", handouts, [], {"key"} & {*only}, progress)


def _unnamed(state: QuizState, series: Series) -> list[Handout]:
    fits = Fits(state)
    return [_handout(state.papers[i.code], None, fits) for i in state.current(series).values()]


def _handout(paper: Paper, student: Student | None, fits: Fits) -> Handout:
    fit = fits.of(paper, student)
    if student and paper.student:
        return Handout(paper, student, file_stem(student.id), fit)
    large = f"-{fits.sizes[student.id]:g}pt" if student and student.id in fits.sizes else ""
    return Handout(paper, None, f"{paper.series}-{paper.holder}{large}", fit)


def _publish(
    state: QuizState,
    folder: Path,
    handouts: Sequence[Handout],
    stack: Sequence[str],
    only: Collection[str],
    progress: Progress,
    *,
    alone: bool = False,
) -> list[str]:
    # The course's own templates could write notebooks that Jupyter refuses.
    if state.look.templates and "notebook" in only and handouts:
        validate_notebook(notebook_text(state.look, state.heading, shown(handouts[0].paper), None))
    return publish(
        folder,
        state.look,
        state.heading,
        handouts,
        stack=stack,
        only=only,
        progress=progress,
        on_layout=state.remember_layout,
        alone=alone,
    )


def _wants_keys(folder: Path, only: Collection[str]) -> bool:
    """Tables of keys that are already there must not outlive a redraw."""
    return "key" in only or (folder / "keys/answers.csv").exists()


def _write_keys(
    state: QuizState, folder: Path, students: Sequence[Student], stack: Sequence[Handout]
) -> None:
    if not stack:
        for name in ("answers.csv", "variants.jsonl"):
            (folder / "keys" / name).unlink(missing_ok=True)
        return
    # Where a student may hold several papers, the table is a submission only with their codes.
    by_student, shared = state.history.by_student, state.history.shared
    coded = any(len(by_student[student.id].papers) + len(shared) > 1 for student in students)
    rows = [["student_id", "part", "answer", "paper"]]
    lines = bytearray()
    for student, paper in zip(students, (each.paper for each in stack), strict=False):
        items = (part for _, part in paper.parts() if not part.by_hand)
        rows += ([student.id, part.label, part.key, paper.code] for part in items)
        for variant in paper.variants:
            parts = [
                {"label": part.label, "name": part.name, "kind": part.kind, "key": part.key}
                for part in variant.items
            ]
            line = {
                "student_id": student.id,
                "paper": paper.code,
                "problem": variant.problem,
                "case": variant.case,
                "parameters": readable(variant),
                "parts": parts,
            }
            lines += msgspec.json.encode(line) + b"\n"
    write_file(folder / "keys/answers.csv", key_table([r if coded else r[:3] for r in rows]))
    write_file(folder / "keys/variants.jsonl", lines)
