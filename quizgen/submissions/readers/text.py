"""Plain text with lines such as `Answer 1b: 40`, and what an LMS's text box saves as HTML."""

from html.parser import HTMLParser

from quizgen.files import decode
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.readers.answer_cells import NotebookCell, read_cells
from quizgen.submissions.work import File, Work

_BREAKS = {"br", "div", "li", "p", "pre", "tr", *(f"h{level}" for level in range(1, 7))}
_UNSEEN = {"script", "style", "title"}
_MARKS = {"sup": "^{", "sub": "_{"}


def read_text(file: File, issued: IssuedPapers) -> list[Work] | None:
    if file.suffix not in ("", ".txt", ".text", ".md", ".py", ".rmd", ".qmd"):
        return None
    cell = NotebookCell(decode(file.data, file.source).text, code=file.suffix == ".py")
    return [read_cells(file.source, [cell], issued)]


def read_html(file: File, issued: IssuedPapers) -> list[Work] | None:
    if file.suffix not in (".html", ".htm"):
        return None
    page = _Page()
    page.feed(decode(file.data, file.source).text)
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

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        self.texts.append("\n" if tag in _BREAKS else "}" if tag in _MARKS else "")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.texts.append(data.replace("\xa0", " "))
