"""Reading one page, from simulated scans."""

import io

import cv2
import numpy as np
import pytest

from tests.sittings import ANN, Sitting

# isort: split
import pypdfium2
from PIL import Image

from benchmarks.simulated_scans import BALLPOINT, FAINT, PENS, encoded, scan
from quizgen.grading.intake.reading import issued_papers
from quizgen.grading.state import quiz_state
from quizgen.submissions.scans.ink import ink_on
from quizgen.submissions.scans.page import PageReader
from quizgen.submissions.scans.straightening import pixels

SEVERAL = """title = "Quiz"
[[problem]]
question = "Which are even?"
choices = { two = "2", three = "3", four = "4" }
key = ["two", "four"]
"""


@pytest.fixture(scope="module")
def sitting(tmp_path_factory):
    room = Sitting(tmp_path_factory.mktemp("course"))
    yield room
    room.course.close()


@pytest.fixture(autouse=True)
def _seeded(sitting):
    sitting.rng = np.random.default_rng(8)


def read(room, data):
    issued = issued_papers(quiz_state(room.course, "q"))
    return list(PageReader(issued, issued.prints).read_file(io.BytesIO(data), "scan"))


def readings(room, data):
    (work,) = read(room, data)
    return [each.doubt.reason if each.doubt else each.text for each in work.responses]


def bubbled(room, marks, pen=BALLPOINT, label="1c"):
    writer = room.copy(ANN, pen)[0]
    for letter, how in marks.items():
        writer.bubble(room.region(ANN, label, letter), how)
    return writer


@pytest.mark.parametrize(
    ("dpi", "photo", "turns"), [(100, False, 2), (110, True, 1), (300, False, 3), (200, True, 0)]
)
def test_a_page_is_read_however_it_lies(sitting, dpi, photo, turns):
    picture = scan(sitting.written(ANN, "B")[0], sitting.rng, dpi, photo, turns)
    written, empty, letter = readings(sitting, picture)
    assert (written, letter) == ("handwritten", "B")
    assert empty == "" or dpi < 150


@pytest.mark.parametrize("how", ["fill", "cross", "tick"])
@pytest.mark.parametrize("pen", PENS[:4:3] + PENS[1:2])
def test_one_clear_mark_gives_its_letter(sitting, how, pen):
    page = bubbled(sitting, {"C": how}, pen).page
    assert readings(sitting, scan(page, sitting.rng, 170)) == ["", "", "C"]


@pytest.mark.parametrize(
    "marks",
    [
        {"A": "erased"},
        {"A": "dot"},
        {"A": "cancelled"},
        {"A": "fill", "B": "fill"},
        {"A": "erased", "B": "fill"},
        {"A": "cancelled", "B": "cross"},
    ],
)
def test_doubtful_bubbles_are_not_guessed(sitting, marks):
    assert readings(sitting, scan(bubbled(sitting, marks).page, sitting.rng))[2] == "bubbles"


@pytest.mark.parametrize(("marks", "reason"), [({}, "handwritten"), ({"A": "fill"}, "bubbles")])
def test_a_letter_written_beside_the_options_is_seen(sitting, marks, reason):
    writer, option = bubbled(sitting, marks), sitting.region(ANN, "1c", "B")
    writer.words(option.x + 200, option.y, 1)
    assert readings(sitting, scan(writer.page, sitting.rng))[2] == reason


def test_several_fills_are_read_but_ticks_among_crosses_are_not(tmp_path):
    room = Sitting(tmp_path, quiz=SEVERAL)
    label = room.layout(ANN).regions[0].label
    for marks, reading in ((("fill", "fill"), "A, C"), (("tick", "cross"), "bubbles")):
        page = bubbled(room, dict(zip("AC", marks, strict=True)), label=label).page
        assert readings(room, scan(page, room.rng)) == [reading]
    room.course.close()


def test_empty_bubbles_are_no_blank_where_none_is_the_key(tmp_path):
    room = Sitting(tmp_path, quiz=SEVERAL.replace('["two", "four"]', '[]\nkind = "multi_choice"'))
    assert readings(room, scan(room.copy(ANN)[0].page, room.rng)) == ["bubbles"]
    room.course.close()


@pytest.mark.parametrize(
    ("across", "down"), [(50, 18), (50, -28), (-55, -20), (122, 18), (103, 18)]
)
@pytest.mark.parametrize("photo", [False, True])
def test_faint_writing_in_or_near_a_box_is_no_blank(sitting, across, down, photo):
    writer, box = sitting.copy(ANN)[0], sitting.region(ANN, "1b")
    writer.words(box.x + across, box.y + down, 2, FAINT)
    assert readings(sitting, scan(writer.page, sitting.rng, 150, photo)) == ["", "handwritten", ""]


def test_a_faint_word_that_is_blurred_into_noise_is_seen(sitting):
    def as_straightened(page):
        return cv2.resize(page, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA)

    writer, box = sitting.copy(ANN)[0], sitting.region(ANN, "1b")
    printed = as_straightened(writer.page)
    writer.words(box.x + 20, box.y + 19, 9, FAINT)
    blurred = cv2.GaussianBlur(as_straightened(writer.page), (0, 0), 1.6)
    for _ in range(5):
        page = np.clip(0.8 * blurred + sitting.rng.normal(0, 11, blurred.shape), 0, 255)
        ink = ink_on(page.astype(np.uint8), printed, sitting.layout(ANN), has_greys=True)
        assert ink.faint(pixels(box.x, box.y, box.w, box.h))


def test_one_faint_letter_on_the_line_at_the_end_of_a_box_is_no_blank(sitting):
    box = sitting.region(ANN, "1b")
    for inside in range(1, 8):
        writer = sitting.copy(ANN)[0]
        writer.words(box.x + box.w - inside, box.y + 19, 1, FAINT)
        assert readings(sitting, scan(writer.page, sitting.rng, 120))[1] == "handwritten"


@pytest.mark.parametrize("degrees", [-1.7, 0.6, 1.3])
def test_a_jagged_line_is_no_writing(sitting, degrees):
    page = Image.fromarray(sitting.copy(ANN)[0].page).reduce(2).rotate(degrees, fillcolor=255)
    assert readings(sitting, encoded(np.array(page), "PNG")) == ["", "", ""]


def test_a_black_and_white_scan_has_no_blanks(sitting):
    page = Image.fromarray(sitting.written(ANN, "B")[0] > 160)
    page.save(file := io.BytesIO(), "TIFF", compression="group4")
    assert readings(sitting, file.getvalue()) == ["handwritten", "handwritten", "B"]


def test_a_page_whose_corner_is_torn_off_is_still_read(sitting):
    page = sitting.written(ANN, "B")[0]
    page[:150, :150] = 255
    assert readings(sitting, scan(page, sitting.rng, photo=True, turns=1))[::2] == [
        "handwritten",
        "B",
    ]


def test_each_kind_of_file_gives_the_same_reading(sitting):
    page = np.array(Image.open(io.BytesIO(scan(sitting.written(ANN, "B")[0], sitting.rng))))
    mirrored, clear = Image.Exif(), np.zeros((*page.shape, 4), np.uint8)
    mirrored[0x0112], clear[..., 3] = 5, 255 - page
    for data in (
        encoded(page.T, "JPEG", exif=mirrored),
        encoded(page.astype(np.uint16) * 257, "PNG", compress_level=0),
        encoded(clear, "PNG", compress_level=0),
        encoded(np.dstack([page] * 3), "PDF"),
    ):
        assert readings(sitting, data) == ["handwritten", "", "B"]
    frames = [Image.fromarray(each) for each in (sitting.back(), sitting.written(ANN)[1])]
    works = read(sitting, encoded(page, "TIFF", save_all=True, append_images=frames))
    assert [work and work.scan_info.number for work in works] == [1, None, 2]


def test_a_paper_filled_in_on_a_tablet_is_read(sitting):
    bubble, raw = sitting.region(ANN, "1c", "B"), pypdfium2.raw
    with pypdfium2.PdfDocument(sitting.output / f"students/{ANN}.pdf") as document:
        page, top = document[0], 792 - bubble.y
        note = raw.FPDFPage_CreateAnnot(page, raw.FPDF_ANNOT_CIRCLE)
        raw.FPDFAnnot_SetRect(note, raw.FS_RECTF(bubble.x, top, bubble.x + 11, top - 11))
        raw.FPDFAnnot_SetColor(note, raw.FPDFANNOT_COLORTYPE_InteriorColor, 0, 0, 90, 255)
        raw.FPDFPage_CloseAnnot(note)
        document.save(file := io.BytesIO())
    first, _ = read(sitting, file.getvalue())
    assert [(each.text, each.doubt) for each in first.responses] == [("", None)] * 2 + [("B", None)]


def test_holes_and_staples_are_not_writing(sitting):
    back = sitting.back()
    back[1150:1210, 75:135] = back[90:94, 60:150] = 30
    assert read(sitting, scan(back, sitting.rng)) == [None]


def test_a_code_that_shows_through_is_not_a_page(sitting):
    back = 255 - (255 - sitting.copy(ANN)[0].page[:, ::-1]) // 6
    (work,) = read(sitting, scan(back, sitting.rng, 200))
    assert (work.scan_info.number, work.codes) == (0, ())


@pytest.mark.parametrize("photo", [False, True])
def test_only_a_back_with_nothing_on_it_is_dropped(sitting, photo):
    blank, written = (scan(sitting.back(n), sitting.rng, photo=photo) for n in (0, 2))
    assert read(sitting, blank) == [None]
    assert [doubt.reason for doubt in read(sitting, written)[0].doubts] == ["no_code"]
