"""A quiz or homework: its cover, the paper, and saving."""

from collections.abc import Mapping

from flask import Blueprint, Response, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.files import file_stem
from quizgen.grading.online import photos
from quizgen.grading.online.sittings import (
    Edit,
    Ended,
    Refused,
    Seat,
    seat_of,
    typed_text,
    untouched,
)
from quizgen.grading.online.tries import NoTry, make_try, progress, texts_that_count, unchecked
from quizgen.model.shown import ShownPaper, ShownPart
from quizgen.web.site import pages
from quizgen.web.site.access import site
from quizgen.web.site.boxes import posted_answer
from quizgen.web.site.limits import SLOW_COST

views = Blueprint("work", __name__, url_prefix="/work/<name>")

_REPEATED = "You have tried this answer before, so no try was used."
_TOO_LATE = "The sitting had ended, so your last changes were not saved."


@views.get("")
def paper(name: str) -> str:
    return _page(_seat(name))


@views.post("/start")
def start(name: str) -> ResponseReturnValue:
    seat, now = _seat(name), site().clock()
    # The instructor can try a quiz before it opens.
    seat.start(max(now, seat.offer.opens or 0) if pages.on_trial() else now)
    return redirect(url_for(".paper", name=name), 303)


@views.post("/save")
def save(name: str) -> ResponseReturnValue:
    """One edit, from the page's script. The reply says how the text is read."""
    seat, now = _seat(name), site().clock()
    part = part_posted(_shown(seat))
    text = typed_text(part, request.form["text"])
    sitting, clashes = seat.save({part.label: Edit(text, request.form["stamp"])}, now)
    draft = sitting.draft(part.label)
    reply = {
        "stamp": draft.stamp,
        "reading": pages.fragment("reading", item=part, text=text),
        "seconds": _seconds_left(seat, now),
    }
    return (reply | {"other": draft.text}, 409) if clashes else reply


@views.get("/clock")
def clock(name: str) -> ResponseReturnValue:
    """The page counts down from this, and never reads the device's own clock."""
    return {"seconds": _seconds_left(_seat(name), site().clock())}


@views.post("")
def post(name: str) -> ResponseReturnValue:
    """The whole form. Every button saves all of it first."""
    seat, now = _seat(name), site().clock()
    parts = {part.label: part for _, part in _shown(seat).parts()}
    edits = {
        label: Edit(posted_answer(part), request.form[f"stamp-{label}"])
        for label, part in parts.items()
        if f"stamp-{label}" in request.form
    }
    try:
        _, clashes = seat.save(edits, now)
        if clashes:
            return _page(seat, unsaved={label: edits[label].text for label in clashes}), 409
        notes = _change_photos(seat, parts, now) or _act(seat, parts, now)
    except Ended:
        if not (seat.sitting and untouched(seat.sitting, edits)):
            return _page(seat, alert=_TOO_LATE), 409
        notes = {}
    # At the bell, a redirect would double the requests. Sending it again changes nothing.
    if notes or ("hand_in" in request.form and not seat.offer.tries):
        return _page(seat, notes=notes)
    label = request.form.get("check") or request.form.get("save")
    anchor = f"part-{label}" if label in parts else None
    handed = 1 if "hand_in" in request.form and seat.offer.tries else None
    return redirect(url_for(".paper", name=name, handed=handed, _anchor=anchor), 303)


@views.get("/data/<file>")
def data(name: str, file: str) -> Response:
    seat = _seat(name)
    return data_file(_shown(seat) if seat.sitting else abort(404), file_stem(name), file)


@views.get("/photo/<file>")
def photo(name: str, file: str) -> Response:
    sitting = _seat(name).sitting or abort(404)
    if not any(file in draft.photos for draft in sitting.drafts.values()):
        abort(404)
    return Response(site().scans.get(file), mimetype="image/jpeg")


def part_posted(paper: ShownPaper) -> ShownPart:
    found = (part for _, part in paper.parts() if part.label == request.form["label"])
    return next(found, None) or abort(400, "This part is no longer on the paper. Reload the page.")


def data_file(paper: ShownPaper, stem: str, file: str) -> Response:
    content = paper.data_files(stem).get(file) or abort(404)
    return Response(content, mimetype="text/csv", headers={"Content-Disposition": "attachment"})


def _seat(name: str) -> Seat:
    """A page that is open keeps to its own paper, even if another has been drawn since."""
    offer, who, store = pages.offer_named(name), pages.student().id, pages.store()
    code = request.values.get("code")
    if code and store.sitting(offer.quiz.id, who, code):
        return Seat(store, offer, who, code)
    return seat_of(store, offer, who) or abort(404, "You have no paper for this quiz yet.")


def _shown(seat: Seat) -> ShownPaper:
    return site().shelf.shown(seat.offer, seat.code)


def _seconds_left(seat: Seat, now: float) -> float | None:
    end = seat.offer.end_of(seat.running(now))
    return end and round(end - now, 2)


def _change_photos(seat: Seat, parts: Mapping[str, ShownPart], now: float) -> dict[str, str]:
    """Returns what was refused, by label."""
    refused = {}
    if removed := request.form.get("remove"):
        label, _, file = removed.partition(" ")
        if label in parts:
            photos.remove_photo(seat, label, file, now)
    for label in (label for label, part in parts.items() if part.by_hand):
        for upload in filter(None, request.files.getlist(f"photo-{label}")):
            site().rates.spend(g.person, SLOW_COST)
            try:
                if pages.on_trial():
                    raise Refused("A view as a student keeps no photos.")
                with site().photo_turn():
                    photos.add_photo(seat, site().scans, label, upload.stream, now)
            except Ended:
                raise
            except Refused as refusal:
                refused[label] = str(refusal)
    return refused


def _act(seat: Seat, parts: Mapping[str, ShownPart], now: float) -> dict[str, str]:
    """Check one part, or hand in, which checks each new answer of homework. Returns notes."""
    handing_in, tries, notes = "hand_in" in request.form, seat.offer.tries, {}
    to_check = [label for label in parts if label == request.form.get("check")]
    if handing_in and tries:
        draft = seat.running(now).draft
        to_check = [
            a for a, part in parts.items() if not part.by_hand and unchecked(draft(a), tries)
        ]
    if to_check:
        site().rates.spend(g.person, SLOW_COST)
        with_keys = site().shelf.with_keys(seat.offer, seat.code)
        with site().turn():
            for label in to_check:
                try:
                    if not make_try(seat, with_keys, parts[label], now):
                        notes[label] = _REPEATED
                except NoTry as refusal:
                    notes[label] = f"{refusal} No try was used."
    if handing_in:
        seat.hand_in(now)
    return notes


def _page(seat: Seat, **told: object) -> str:
    offer, sitting, now = seat.offer, seat.sitting, site().clock()
    stage = offer.stage(seat.student, sitting, now)
    end = offer.end_of(sitting) if sitting else offer.due_for(seat.student)
    handed = "handed" in request.args or "hand_in" in request.form
    context = {
        "offer": offer,
        "name": offer.quiz.name,
        "stage": stage,
        "sitting": sitting,
        "paper": sitting and _shown(seat),
        "stem": file_stem(offer.quiz.name),
        "minutes": offer.minutes_for(seat.student),
        "end": end,
        "seconds": end and end - now,
        "released": offer.released(now),
        "handed": handed and "unsaved" not in told,
        "counted": texts_that_count,
        "progress": progress,
        "notes": {},
        "unsaved": {},
        "alert": "",
    }
    template = {"running": "paper", "ended": "receipt"}.get(stage, "cover")
    return pages.page(template, **context | told)
