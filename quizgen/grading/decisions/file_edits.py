"""Actions that change the course's own files: its settings, its roster, a quiz or a draft.

Each keeps the files as they were, and undoing it writes those back.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from quizgen.course.folder import Course
from quizgen.course.quiz_drafts import as_quiz
from quizgen.course.storage.records import Entry
from quizgen.files import decode, write_file
from quizgen.grading.changes import follow_rules, moves_by_edited_rules, total_of
from quizgen.grading.decisions import actions
from quizgen.grading.decisions.actions import COURSE, Pending, Request
from quizgen.grading.decisions.conflicts import Conflict, require_sittings_go_on
from quizgen.grading.site_work import at_work
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.actions import Action, FileEdit, Moved
from quizgen.model.errors import QuizgenError

OnMoved = Callable[[QuizState], None]
"""Is told of each quiz whose `grades/` must follow an edit."""


def edit_files(
    course: Course,
    request: Request,
    paths: Sequence[Path],
    write: Callable[[], str],
    on_moved: OnMoved,
    undoes: int = 0,
) -> Entry[Action] | None:
    """`write` may change these files, and says what it did. None means that it changed none."""
    records = course.records  # Opening them for the first time adds a line to the settings.
    if done := actions.already_done(records, COURSE, request.token):
        return done
    before, words = [_content(path) for path in paths], write()
    edits = tuple(
        FileEdit(Path(os.path.relpath(path, course.root)).as_posix(), old, new)
        for path, old in zip(paths, before, strict=True)
        if (new := _content(path)) != old
    )
    if not edits:
        return None
    moved = _follow(course.root, {each.name for each in edits}, on_moved)
    return Pending(records, COURSE, request).done(words, files=edits, moved=moved, undoes=undoes)


def undo_edit(course: Course, number: int, token: str, on_moved: OnMoved) -> Entry[Action]:
    if done := actions.already_done(course.records, COURSE, token):
        return done
    action = actions.to_undo(course.records, COURSE, number).value
    paths = [course.root / each.name for each in action.files]
    for path, edit in zip(paths, action.files, strict=True):
        if _content(path) != edit.after:
            what = "the draft" if _is_draft(edit.name) else edit.name
            raise Conflict(f"Not undone: {what} has been changed since. Undo that change first.")
        if path in course.quiz_files:
            if edit.before is None:
                _require_no_papers(course, path)
            else:
                require_nobody_cut_off(course, path, decode(edit.before, edit.name).text)

    def write() -> str:
        for path, edit in zip(paths, action.files, strict=True):
            if edit.before is None:
                path.unlink()
            else:
                write_file(path, edit.before)
        return actions.words_for_undoing(action)

    # The page of a quiz goes with its file.
    gone = any(each.before is None and each.name.startswith("quizzes/") for each in action.files)
    request = Request(token, place="/" if gone else action.place)
    undone = edit_files(course, request, paths, write, on_moved, number)
    assert undone
    return undone


def require_nobody_cut_off(course: Course, path: Path, text: str) -> None:
    """Raise `Conflict` if this text, as the quiz's file, would end a sitting that is under way."""
    try:
        working = at_work(quiz_state(course, path))
        after = quiz_state(course, as_quiz(course, path.stem, text))
    except QuizgenError:  # A quiz that is unbuilt or faulty is not on the site.
        return
    require_sittings_go_on(working, after)


def bears_on(edited: str, quiz_file: str) -> bool:
    """The settings and the roster do, and the quiz's own file, but no draft."""
    return edited == quiz_file or not (edited.startswith("quizzes/") or _is_draft(edited))


def _is_draft(name: str) -> bool:
    return name.endswith(".json")


def _require_no_papers(course: Course, path: Path) -> None:
    quiz = course.quiz(path)
    if course.edition(quiz) and quiz_state(course, quiz).history.standing:
        raise Conflict(f"Not undone: the papers of {quiz.name} were built since. Undo that first.")


def _follow(root: Path, edited: set[str], on_moved: OnMoved) -> tuple[Moved, ...]:
    """A due time, a penalty or the zone counts at once, so that the action shows what it moves."""
    moved: list[Moved] = []
    with Course(root) as course:  # The open one has read its settings already.
        for path in course.quiz_files:
            # The overview says what is wrong with a quiz.
            with suppress(QuizgenError):
                if any(bears_on(name, f"quizzes/{path.name}") for name in edited):
                    state = quiz_state(course, path)
                    moves = moves_by_edited_rules(state)
                    follow_rules(state)
                    if moves or (state.folder / "grades").exists():
                        on_moved(state)
                    for move in moves:
                        who = f"{move.after.student.name or move.after.student.id}, {path.stem}"
                        moved.append(Moved(who, total_of(move.before), total_of(move.after)))
    return tuple(moved)


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
