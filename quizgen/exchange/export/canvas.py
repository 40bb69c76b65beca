"""A QTI 1.2 zip as Canvas writes them: a group for each part, and an item for each draw.

Canvas has no question with several numeric boxes, and draws from each group by itself.
"""

import hashlib
import html
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import partial
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from quizgen.checker import Mistake, Number, from_data
from quizgen.exchange.export.margins import decimal, how_to_type, margins_of
from quizgen.exchange.export.pools import Draw, Format, Pool
from quizgen.exchange.export.texts import Texts, clean
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Heading, IssuedPart
from quizgen.render.look import Look

_LONGEST_TEXT = 16_384
_PLACES = Decimal("0.0001")
"""Canvas's answer box keeps no more."""
_BLANK = re.compile(r"\[(?=[\w.-]+\])")
_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_RESOURCE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


class Canvas(Format):
    suffix = ".zip"
    one_part_each = True

    def takes(self, number: Number) -> bool:
        value = margins_of(number)[0].value
        cut = (value.quantize(_PLACES, way) for way in (ROUND_FLOOR, ROUND_CEILING))
        return all(any(x.holds(y) for x in margins_of(number)) for y in cut)

    def write(self, heading: Heading, pools: Sequence[Pool], look: Look) -> bytes:
        texts = Texts(look, _math, partial(_BLANK.sub, "[\u2060"), "%24IMS-CC-FILEBASE%24/files/")
        # Canvas updates what it has imported under the same identifier, so each export has its own.
        id = "q" + hashlib.sha256(repr((heading, pools)).encode()).hexdigest()[:16]
        root = Element("questestinterop", xmlns=_QTI)
        quiz = SubElement(root, "assessment", ident=id, title=clean(heading.title))
        section = SubElement(quiz, "section", ident="root_section")
        for number, pool in enumerate(pools, 1):
            _group(section, f"{id}_{number}", pool, texts)
        files = {
            f"{id}/{id}.xml": _xml(root),
            f"{id}/assessment_meta.xml": _xml(_settings(id, heading, pools, texts)),
            **{f"files/{name}": content for name, content in texts.files.items()},
        }
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name, content in {"imsmanifest.xml": _xml(_manifest(id, texts)), **files}.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return out.getvalue()

    def notes(self, pools: Sequence[Pool]) -> Iterator[str]:
        yield "Import it under Settings, Import Course Content, as a QTI .zip file."
        yield "Each part is a question of its own, with numbers of its own."
        parts = [part for pool in pools for draw in pool.draws for part in draw.graded]
        if any(mistake["credit"] for part in parts for mistake in part.mistakes):
            yield "Canvas gives no credit for a named mistake."
        if any(part.kind == "multi_choice" for part in parts):
            yield "Canvas gives credit for a partly right selection by its own rule."


def _math(latex: str, display: bool) -> str:
    latex = r"\displaystyle " * display + _BLANK.sub("[ ", latex)
    source, text = quote(quote(latex, safe=""), safe=""), html.escape(latex)
    image = (
        f'<img class="equation_image" src="/equation_images/{source}" alt="LaTeX: {text}" '
        f'data-equation-content="{text}">'
    )
    return f'<span style="display: block; text-align: center">{image}</span>' if display else image


def _xml(root: Element) -> bytes:
    indent(root)
    return bytes(tostring(root, encoding="UTF-8", xml_declaration=True))


def _add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Nested new elements. The last has the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text and clean(text)
    parent.attrib.update({name: clean(value) for name, value in attributes.items()})
    return parent


def _settings(id: str, heading: Heading, pools: Sequence[Pool], texts: Texts) -> Element:
    quiz = Element("quiz", identifier=id, xmlns=_CANVAS)
    _add(quiz, "title", heading.title)
    _add(quiz, "description", texts.html(heading.instructions))
    _add(quiz, "quiz_type", "assignment")
    _add(quiz, "points_possible", f"{sum(x.graded_points + x.essay_points for x in pools):g}")
    _add(quiz, "shuffle_answers", "false")
    _add(quiz, "allowed_attempts", "1")
    # Solutions must not reach a student while classmates can still sit the quiz.
    _add(quiz, "hide_results", "always")
    _add(quiz, "show_correct_answers", "false")
    _add(quiz, "available", "false")
    return quiz


def _manifest(id: str, texts: Texts) -> Element:
    manifest = Element("manifest", identifier=f"{id}_manifest", xmlns=_PACKAGE)
    about = _add(manifest, "metadata")
    _add(about, "schema", "IMS Content")
    _add(about, "schemaversion", "1.1.3")
    _add(manifest, "organizations")
    resources = _add(manifest, "resources")
    quiz = _add(resources, "resource", identifier=id, type="imsqti_xmlv1p2")
    _add(quiz, "file", href=f"{id}/{id}.xml")
    _add(quiz, "dependency", identifierref=f"{id}_meta")
    others = [(f"{id}_meta", _RESOURCE, f"{id}/assessment_meta.xml")]
    others += [(f"{id}_file{n}", "webcontent", f"files/{x}") for n, x in enumerate(texts.files)]
    for name, kind, path in others:
        _add(_add(resources, "resource", identifier=name, type=kind, href=path), "file", href=path)
    return manifest


def _group(parent: Element, id: str, pool: Pool, texts: Texts) -> None:
    points = pool.graded_points or pool.essay_points
    group = _add(parent, "section", ident=id, title=pool.name)
    selection = _add(group, "selection_ordering/selection")
    _add(selection, "selection_number", "1")
    _add(selection, "selection_extension/points_per_item", f"{points:g}")
    for number, draw in enumerate(pool.draws, 1):
        _draw(_Item(group, f"{id}_{number}", f"{pool.name}, draw {number:02}", points), draw, texts)


class _Entry(NamedTuple):
    text: str
    right: bool
    advice: str


class _Item:
    """An item's elements, in the order that QTI wants them."""

    def __init__(self, parent: Element, id: str, title: str, points: float) -> None:
        self._item, self._title = _add(parent, "item", ident=id, title=title), title
        self._about = _add(self._item, "itemmetadata/qtimetadata")
        self._note("points_possible", f"{points:g}")
        self._shown = _add(self._item, "presentation")
        self._rules = _add(self._item, "resprocessing")
        limits = {"maxvalue": "100", "minvalue": "0", "varname": "SCORE", "vartype": "Decimal"}
        _add(self._rules, "outcomes/decvar", **limits)

    def _note(self, label: str, entry: str) -> None:
        field = _add(self._about, "qtimetadatafield")
        _add(field, "fieldlabel", label)
        _add(field, "fieldentry", entry)

    def start(self, kind: str, text: str, solutions: str) -> None:
        if len(text.encode()) > _LONGEST_TEXT:
            raise QuizgenError(
                f"“{self._title}” is too long for one question in Canvas. Set fewer `parts` of it, "
                "or share them between two problems."
            )
        self._note("question_type", kind)
        _add(self._shown, "material/mattext", text, texttype="text/html")
        self._feedback("general_fb", solutions, "other")

    def _feedback(self, id: str, text: str, test: str, value: str = "", **on: str) -> None:
        rule = _add(self._rules, "respcondition", **{"continue": "Yes"})
        _add(rule, f"conditionvar/{test}", value, **on)
        _add(rule, "displayfeedback", feedbacktype="Response", linkrefid=id)
        feedback = _add(self._item, "itemfeedback", ident=id)
        _add(feedback, "flow_mat/material/mattext", text, texttype="text/html")

    def text_box(self, holding: str) -> None:
        response = _add(self._shown, "response_str", ident="response1", rcardinality="Single")
        _add(_add(response, "render_fib", fibtype=holding), "response_label", ident="answer1")

    def accept(self, low: Decimal, high: Decimal) -> None:
        test = self._scoring()
        _add(test, "vargte", decimal(low), respident="response1")
        _add(test, "varlte", decimal(high), respident="response1")

    def _scoring(self) -> Element:
        rule = _add(self._rules, "respcondition", **{"continue": "No"})
        test = _add(rule, "conditionvar")
        _add(rule, "setvar", "100", action="Set", varname="SCORE")
        return test

    def choose(self, entries: Sequence[_Entry], several: bool) -> None:
        id, count = "response1", "Multiple" if several else "Single"
        response = _add(self._shown, "response_lid", ident=id, rcardinality=count)
        choices = _add(response, "render_choice")
        numbered = {str(number): entry for number, entry in enumerate(entries, 1001)}
        for own, entry in numbered.items():
            label = _add(choices, "response_label", ident=own)
            _add(label, "material/mattext", entry.text, texttype="text/html")
            if entry.advice:
                self._feedback(f"{own}_fb", entry.advice, "varequal", own, respident=id)
        test = _add(self._scoring(), "and") if several else self._scoring()
        for own, entry in numbered.items():
            if entry.right or several:
                _add(test, "varequal" if entry.right else "not/varequal", own, respident=id)


def _draw(item: _Item, draw: Draw, texts: Texts) -> None:
    solutions, parts = texts.solutions(draw), draw.graded
    if not parts:
        item.start("essay_question", texts.question(draw, str), solutions)
        item.text_box("String")
    elif isinstance(answer := from_data(parts[0].answer), Number):
        hint = f"<p><small>{texts.html(how_to_type(answer), inline=True)}</small></p>"
        # Any number that Canvas is told of is a right one, so advice goes with the solution.
        advice = (
            texts.html(f"If you got {x['shown']}: {x['feedback']}") for x in parts[0].mistakes
        )
        text = texts.question(draw, lambda _: hint)
        item.start("numerical_question", text, solutions + "".join(advice))
        item.text_box("Decimal")
        for value, error in margins_of(answer):
            item.accept(value - error, value + error)
    else:
        several = parts[0].kind == "multi_choice"
        kind = "multiple_answers_question" if several else "multiple_choice_question"
        item.start(kind, texts.question(draw, lambda _: ""), solutions)
        item.choose(list(_entries(parts[0], texts)), several)


def _entries(part: IssuedPart, texts: Texts) -> Iterator[_Entry]:
    answer, mistakes = from_data(part.answer), [Mistake.from_data(x) for x in part.mistakes]
    right = part.key.split(", ")
    for option in part.options:
        made = answer.check(option.letter, mistakes).mistake if part.kind == "choice" else None
        advice = texts.html(made.feedback) if made else ""
        yield _Entry(texts.html(option.text, inline=True), option.letter in right, advice)
    if part.kind == "multi_choice":
        yield _Entry("None of these", part.key == "none", "")
