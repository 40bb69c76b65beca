"""Reading back what a PDF shows."""

import pypdfium2


def page_texts(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def text_of(pdf):
    return " ".join(page_texts(pdf))


def picture(pdf, page=1, scale=2):
    """Grey levels, indexed by row and column."""
    with pypdfium2.PdfDocument(pdf) as document:
        return document[page - 1].render(scale=scale, grayscale=True).to_numpy().squeeze().copy()
