"""Plain text with lines such as `Answer 1b: 40`, and what an LMS's text box saves as HTML."""

from html.parser import HTMLParser

from quizgen.render.notebook import seals
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.readers.answer_cells import NotebookCell, read_cells
from quizgen.submissions.work import File, Work

MAX_TEXT_MB = 2
MAX_PAGE_MB = 5

_BREAKS = {"br", "div", "li", "p", "pre", "tr", *(f"h{level}" for level in range(1, 7))}
_UNSEEN = {"script", "style", "title"}
_EMPHASIS = {"em", "strong"}
"""Kept, since Markdown makes them of the stars in a formula."""
_MARKS = {"sup": "^{", "sub": "_{"}


def read_text(file: File, issued: IssuedPapers) -> list[Work] | None:
    if file.suffix not in ("", ".txt", ".text", ".md", ".py", ".rmd", ".qmd"):
        return None
    cell = NotebookCell(file.text(MAX_TEXT_MB), code=file.suffix == ".py")
    return [read_cells(file.source, [cell], issued)]


def read_html(file: File, issued: IssuedPapers) -> list[Work] | None:
    if file.suffix not in (".html", ".htm"):
        return None
    page = _Page()
    page.feed(file.text(MAX_PAGE_MB))
    page.close()
    return [read_cells(file.source, [NotebookCell("".join(page.texts))], issued)]


class _Page(HTMLParser):
    """The text of a page, keeping powers, indices and the LaTeX behind an equation's picture."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self._unseen = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._unseen = tag in _UNSEEN
        if tag == "img":
            latex = dict(attrs).get("data-equation-content")
            self.texts.append(f"${latex}$" if latex else "<img>")
        elif tag in _BREAKS:
            self.texts.append("\n")
        elif tag in _MARKS:
            self.texts.append(_MARKS[tag])
        elif tag in _EMPHASIS:
            self.texts.append(f"<{tag}>")

    def handle_comment(self, data: str) -> None:
        seal = seals.SEAL.search(f"<!--{data}")
        if seal and seal["place"] == seals.KEY:
            self.texts.append(f"\n{seal[0]} -->\n")

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        if tag in _EMPHASIS:
            self.texts.append(f"</{tag}>")
        self.texts.append("\n" if tag in _BREAKS else "}" if tag in _MARKS else "")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.texts.append(data.replace("\xa0", " "))
