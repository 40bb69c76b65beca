"""How a text is read, told without the key, so that a student may see it while typing."""

import logging

from msgspec import Struct

from quizgen.checker.answer import Answer
from quizgen.checker.errors import ReadError
from quizgen.checker.form import FORMS, Form
from quizgen.checker.registry import KINDS, from_data


class ReadAs(Struct, frozen=True):
    text: str
    latex: str


class Preview(Struct, frozen=True):
    """One reading, several if the text is ambiguous, or none and the `problem`.

    A blank has neither, nor has an answer that is not written in the notation.
    """

    readings: tuple[ReadAs, ...] = ()
    problem: str = ""
    reason: str = ""


def preview(form: Form, text: str) -> Preview:
    """How a text is read where this form is due. This never raises."""
    keys = FORMS[form.kind].stand_ins if form.kind in FORMS and form.kind in KINDS else ()
    found: list[tuple[str, str]] = []
    errors: list[ReadError] = []
    for key in keys if text.strip() else ():
        if found and form.kind != "distribution":  # B(2, 3) may name either of two laws
            break
        try:
            found += _stand_in(form, key).read_as(text)
        except ReadError as error:
            errors.append(error)
        except Exception:
            logging.getLogger(__name__).exception("%r failed on %r", form, text[:200])
            errors.append(ReadError("checker_error", "This could not be read here."))
    if errors and not found:
        return Preview(problem=str(errors[0]), reason=errors[0].reason)
    return Preview(tuple(ReadAs(*shown) for shown in dict.fromkeys(found)))


def _stand_in(form: Form, key: str) -> Answer:
    return from_data({"kind": form.kind, "key": key, "vars": form.vars, "options": form.options})
