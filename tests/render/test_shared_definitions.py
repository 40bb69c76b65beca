"""Importing the templates' definitions saves time, and changes nothing."""

import pytest

from quizgen.model.shown import shown
from quizgen.render.look import Look
from quizgen.render.pdf import typeset
from quizgen.render.pdf.documents import booklet_pdf, key_pdf, paper_pdf, table_pdf
from tests.render.papers import ADA, HEADING, full_paper

DOCUMENTS = {
    "paper": lambda look: paper_pdf(look, HEADING, shown(full_paper()), ADA),
    "version": lambda look: paper_pdf(look, HEADING, shown(full_paper(series="version")), None),
    "key": lambda look: key_pdf(look, HEADING, full_paper(), ADA),
    "booklet": lambda look: booklet_pdf(look, HEADING, [full_paper()]),
    "table": lambda look: table_pdf(look, HEADING, [(full_paper(), ADA)]),
}


@pytest.mark.parametrize("make", DOCUMENTS.values(), ids=DOCUMENTS)
def test_imported_definitions_give_the_same_file(make, monkeypatch):
    sources, compile = [], typeset.Typesetter.compile

    def watched(engine, source, *more, **named):
        sources.append(source)
        return compile(engine, source, *more, **named)

    monkeypatch.setattr(typeset.Typesetter, "compile", watched)
    imported = make(Look())
    assert any("#import" in source for source in sources)
    assert not any("#let small" in source for source in sources)
    monkeypatch.setattr(typeset, "_importing", lambda look, source: source)
    assert make(Look()) == imported


def test_what_a_course_redefines_reaches_the_shipped_definitions(tmp_path):
    (tmp_path / "style.typ").write_text(
        '<% include "shipped/style.typ" %>\n\n#let region(..all) = panic("redefined")'
    )
    with pytest.raises(Exception, match="redefined"):
        DOCUMENTS["version"](Look(templates=tmp_path))
