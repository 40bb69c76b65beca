"""A draw's texts as HTML for an LMS, which sets the math and stores the files."""

import hashlib
import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

from quizgen.authoring.data import whereabouts
from quizgen.exchange.export.pools import Draw, Pool
from quizgen.model import images
from quizgen.model.figure import Figure
from quizgen.model.marks import format_points
from quizgen.model.paper import IssuedPart
from quizgen.render.look import Look
from quizgen.render.markdown import PARSER, Formula, plain_text, split_math
from quizgen.render.math.macros import expand_macros
from quizgen.render.pdf.pictures import figure_png

_FILE = "exported-file/"
_ADDRESS = re.compile(rf'(src|href)="{_FILE}([^"]+)"')
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TABLE = '<table border="1" cellpadding="4" style="border-collapse: collapse; margin: 1em 0">'
_FIGURE_WIDTH = 480
BOX = "<p>Write here your answers to the written parts of the question before this one.</p>"


def clean(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _NOT_XML.sub("", text)


@dataclass
class Texts:
    look: Look
    math: Callable[[str, bool], str]
    """HTML for some LaTeX, displayed or not."""
    guard: Callable[[str], str]
    """Keeps an author's words from being taken for the LMS's own marks."""
    folder: str
    """What stands before a file's name in an address."""
    files: dict[str, bytes] = field(default_factory=dict)
    """Those that the texts so far refer to."""

    def html(self, markdown: str, inline: bool = False) -> str:
        parsed = split_math(clean(markdown))
        skeleton = images.LINK.sub(self._image, parsed.skeleton)
        text = self.guard(str(PARSER.render(skeleton)).strip()).replace("<table>", _TABLE)
        text = re.sub(r"\ue002(.*?)\ue003(.*?)\ue004", self._image_tag, text, flags=re.DOTALL)
        text = _ADDRESS.sub(lambda found: f'{found[1]}="{self.folder}{found[2]}"', text)
        if inline and text.count("<p>") == 1 and text.startswith("<p>") and text.endswith("</p>"):
            text = text[3:-4]
        return parsed.fill(text, self._formula)

    def question(self, draw: Draw, field_for: Callable[[IssuedPart], str]) -> str:
        """The whole exercise, with what `field_for` gives under each graded part."""
        variant = draw.variant
        question = variant.question
        for table in variant.tables:
            content = table.csv.encode("ascii" if table.csv.isascii() else "utf-8-sig")
            link = f"[`{table.name}.csv`]({_FILE}{quote(self._file(table.name, 'csv', content))})"
            question = question.replace(whereabouts(table, variant.number), f"the file {link}")
        blocks = [self.html(question), self._figure(variant.figure)]
        for part in variant.items:
            blocks.append(self.html(_headed(draw, part, part.prompt, with_points=True)))
            if part in draw.graded:
                blocks.append(field_for(part))
            elif draw.graded:
                blocks.append("<p><em>Answer this part in the box of the next question.</em></p>")
        return "".join(blocks)

    def solutions(self, draw: Draw) -> str:
        return "".join(block for part in draw.variant.items for block in self._solution(draw, part))

    def marking(self, pool: Pool) -> str:
        """For whoever marks the box that follows a pool's questions."""
        each = {"".join(b for x in d.essays for b in self._solution(d, x)) for d in pool.draws}
        elsewhere = "<p>The solution for this student is in the question before this one.</p>"
        return each.pop() if len(each) == 1 else elsewhere

    def _solution(self, draw: Draw, part: IssuedPart) -> Iterator[str]:
        right = [option.text for option in part.options if option.letter in part.key.split(", ")]
        key = ("; ".join(right) or "none") if part.options else part.key_shown
        lead = "" if part.by_hand else f"Answer: {key}"
        yield self.html(_headed(draw, part, lead or "Solution:"))
        yield self.html(part.solution) + self._figure(part.figure)
        yield self.html("\n".join(f"- {step.text} ({step.share:.0%})" for step in part.rubric))

    def _formula(self, formula: Formula) -> str:
        if re.fullmatch(r"-?\d+(\.\d+)?", formula.latex) and not formula.display:
            return formula.latex.replace("-", "−")
        latex = " ".join(expand_macros(formula.latex, self.look.macros).split())
        return self.math(latex, formula.display)

    def _file(self, stem: str, suffix: str, content: bytes) -> str:
        name = f"{stem}-{hashlib.sha256(content).hexdigest()[:10]}.{suffix}"
        self.files[name] = content
        return name

    def _image(self, link: re.Match[str]) -> str:
        name = self._file("image", link[2].rpartition(".")[2], images.content_of(link[2]))
        return f"\ue002{name}\ue003{link[1]}\ue004"

    def _image_tag(self, found: re.Match[str]) -> str:
        return f'<img src="{_FILE}{found[1]}" alt="{found[2]}" style="max-width: 100%">'

    def _figure(self, figure: Figure | None) -> str:
        if figure is None:
            return ""
        name = self._file("figure", "png", figure_png(figure, self.look))
        alt = self.guard(html.escape(clean(plain_text(self.look, figure.alt or figure.caption))))
        image = f'<img src="{self.folder}{name}" alt="{alt}" width="{_FIGURE_WIDTH}">'
        return f"<p>{image}<br>{self.html(figure.caption, inline=True)}</p>"


def letter_of(draw: Draw, part: IssuedPart) -> str:
    return part.label.removeprefix(str(draw.variant.number))


def _headed(draw: Draw, part: IssuedPart, text: str, with_points: bool = False) -> str:
    if len(draw.variant.items) == 1:
        return text
    points = f"{format_points(part.points)} point{'s' * (part.points != 1)}"
    head = f"**({letter_of(draw, part)})**" + f"&nbsp;*({points})*" * with_points
    # A list, a table or a heading must start its own line.
    return head + ("\n\n" if re.match(r"\s*([-*+] |\d+\. |[|#>]|```)", text) else " ") + text
