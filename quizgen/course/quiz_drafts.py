"""A quiz that is being written or edited. Its file changes only once the draft is saved."""

from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec

from quizgen.course.folder import Course
from quizgen.course.quizzes.quiz import Quiz, read_quiz
from quizgen.files import decode, file_stem, write_file
from quizgen.model.errors import QuizgenError


class Draft(msgspec.Struct, frozen=True):
    name: str
    """Empty for a new quiz."""
    text: str
    original: str
    """What the file held when the draft began."""
    new_name: str = ""
    """What a new quiz is to be called."""


def draft_of(course: Course, name: str) -> Draft:
    if (kept := kept_in(course, name)).is_file():
        return msgspec.json.decode(kept.read_bytes(), type=Draft)
    text = saved_text(course, name)
    return Draft(name, text, text)


def keep(course: Course, draft: Draft, text: str) -> Draft:
    draft = msgspec.structs.replace(draft, text=text)
    if text == draft.original and not draft.new_name:
        discard(course, draft)
    else:
        write_file(kept_in(course, draft.name), msgspec.json.encode(draft))
    return draft


def discard(course: Course, draft: Draft) -> None:
    kept_in(course, draft.name).unlink(missing_ok=True)


def saved_text(course: Course, name: str) -> str:
    path = path_of(course, name)
    return decode(path.read_bytes(), str(path)).text.replace("\r\n", "\n") if name else ""


def path_of(course: Course, name: str) -> Path:
    return course.root / "quizzes" / f"{name}.toml"


def as_quiz(course: Course, name: str, text: str) -> Quiz:
    """The quiz that this text would be, under this name."""
    path = path_of(course, name)
    with NamedTemporaryFile(delete=False) as file:
        file.write(text.encode())
    try:
        quiz = read_quiz(Path(file.name))
    except QuizgenError as error:
        raise error.at(path) from None
    finally:
        Path(file.name).unlink()
    return Quiz(path, quiz.file, quiz.late_rule, quiz.opens, quiz.release)


def free_name(course: Course, typed: str) -> str:
    """The name for a new quiz, unless it is taken. With none typed, the next week's."""
    taken = {name.casefold() for name in course.records.quizzes()}
    taken |= {path.stem.casefold() for path in course.quiz_files}
    weeks = (f"week{number:02}" for number in range(1, len(taken) + 2))
    name = typed.strip().removesuffix(".toml") or next(w for w in weeks if w not in taken)
    if file_stem(name) != name:
        raise QuizgenError(
            f"'{name}' cannot be a file's name. Use letters, digits and dashes, as in week02."
        )
    if name.casefold() in taken:
        raise QuizgenError(f"There is a quiz '{name}' already. Give the new quiz another name.")
    return name


def kept_in(course: Course, name: str) -> Path:
    return course.root / ".drafts" / (f"{name}.json" if name else ".new.json")
