"""Exports, read back as their LMS reads them."""

import base64
import html
import io
import re
import zipfile
from decimal import Decimal
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from PIL import Image

import quizgen
from quizgen import Number
from quizgen.exchange.export.margins import margins_of
from quizgen.model.errors import QuizgenError
from tests.courses import PROOF, QUIZ, Classroom

AWKWARD = r"""# Rates / "waits" & <b>

```python draw
n = rng.integer(5, 60)
total = rng.integer(70, 190)
data = Data(x=rng.normal(0, 1, size=40).round(2))
```

You time <<n>> waits of <<total>> minutes in all. Ignore {1:SA:=x}, [this], (h) and $E[X] < 1$.

![A black square](square.png)

```python figure
plot(Histogram(data.x), x="$x$", y="count", caption="The noise.")
```

## rate
Estimate the rate.

- number: `n/total`
- mistake: `total/n` That is #1 ~ the mean, $\frac{1}{\lambda} > 1$ & no rate.

> Divide <<n>> by <<total>>.

## region
Where is $x$ above $n$?

- set: `x > n`
- var: x

## why
Explain why <<total>> matters.

- written
  - Says why.
"""
ALONE = """
[[problem]]
question = "Divide <<a>> by {0}."
parameters = {{ a = {{ from = 100, to = 290 }} }}
key = "a/{0}"
"""
TICKS = """
[[problem]]
question = "Which are even?"
choices = { two = "2", three = "3", four = "4" }
key = ["two", "four"]
"""
# As Moodle finds a field, and splits it.
FIELD = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
ANSWER = re.compile(r"(=|%-?[\d.]+%)(.+?)(?:(?<!\\)#(.*))?", re.DOTALL)


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path / "course")
    room.course.records.secret = b"one"
    room.write("problem_bank/own/awkward.md", AWKWARD)
    Image.new("L", (20, 20)).save(room.root / "problem_bank/own/square.png")
    yield room
    room.course.close()


def exported(room, to, quiz, draws=2):
    room.write("quizzes/q.toml", quiz)
    out = room.root / {"moodle": "q.xml", "canvas": "q.zip"}[to]
    return quizgen.export(room.course, "q", to=to, out=out, draws=draws).path.read_bytes()


def moodle(room, quiz, **options):
    questions = ElementTree.fromstring(exported(room, "moodle", quiz, **options))
    return [each for each in questions if each.get("type") != "category"]


def fields(question):
    def plain(text):
        return html.unescape(text or "").replace(r"\}", "}").replace(r"\#", "#")

    return [
        (
            int(weight),
            kind,
            [tuple(map(plain, ANSWER.fullmatch(x).groups())) for x in body.split("~")],
        )
        for weight, kind, body in FIELD.findall(question.findtext("questiontext/text"))
    ]


def canvas(room, quiz, **options):
    archive = zipfile.ZipFile(io.BytesIO(exported(room, "canvas", quiz, **options)))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    listed = [file.get("href") for file in manifest.findall(".//{*}file")]
    assert sorted(archive.namelist()) == sorted([*listed, "imsmanifest.xml"])
    return ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", archive.read(listed[0]))), archive


def kind_of(item):
    entries = {
        x.findtext("fieldlabel"): x.findtext("fieldentry") for x in item.iter("qtimetadatafield")
    }
    return entries["question_type"]


def test_moodle_gets_forty_draws_whose_parts_share_their_numbers(room):
    assert room.run("export", "q", "--to", "moodle", "--out", "q.xml").status == 0
    category, *questions = ElementTree.parse(room.root / "q.xml").getroot()
    assert category.findtext("category/text") == "$course$/top/Quiz/01 Two numbers"
    assert len(questions) == 40
    for question in questions:
        a, b = map(int, re.findall(r"[ab] = \{(\d+)", question.findtext("questiontext/text")))
        first, second, third = fields(question)
        assert first[:2] == (1, "NUMERICAL")
        assert first[2] == [
            ("=", f"{a + b}:0", ""),
            ("%50%", f"{a - b}:0", "<span>That is the difference.</span>"),
        ]
        assert second == (2, "NUMERICAL", [("=", f"{2 * (a + b)}:0", "")])
        assert [re.sub("<.*?>", "", text) for share, text, _ in third[2] if share == "="] == [
            r"\(a\)"
        ]
        assert "Add them." in question.findtext("generalfeedback/text")


@pytest.mark.parametrize(("values", "questions"), [(20, 12), (3, 3)])
def test_a_repeated_draw_is_replaced_while_there_are_others(room, values, questions):
    page = f"# Few\n\n```python draw\nn = rng.integer(1, {values})\n```\n\nTake <<n>>.\n\n"
    room.write("problem_bank/own/few.md", page + "## twice\nDouble it.\n\n- number: `2*n`\n")
    found = moodle(room, '[[problem]]\nid = "own/few"\n', draws=12)
    assert len({each.findtext("questiontext/text") for each in found}) == len(found) == questions


def test_no_graded_paper_is_exported_and_none_is_recorded(room):
    room.build()
    before = set(room.course.records.papers("q").issues)
    text = exported(room, "moodle", QUIZ, draws=10).decode()
    assert exported(room, "moodle", QUIZ, draws=10).decode() == text
    assert set(room.course.records.papers("q").issues) == before
    assert r"}\) and \(b = {" in text
    for student in ("001", "002", "003"):
        a, b = room.paper(student).variants[0].parameters.values()
        assert rf"\(a = {{{a}}}\) and \(b = {{{b}}}\)" not in text


def test_moodle_keeps_awkward_text_files_and_written_parts(room):
    *draws, box = moodle(room, '[[problem]]\nid = "own/awkward"\n')
    assert (box.get("type"), box.findtext("defaultgrade")) == ("essay", "1")
    for question in draws:
        rate, region = fields(question)
        assert "is #1 &#126; the mean, \\(\\frac{1}{\\lambda} &gt; 1\\) &amp; no" in rate[2][-1][2]
        assert (region[1], len(region[2])) == ("MULTICHOICE_V", 5)
        text = question.findtext("questiontext/text")
        assert "Explain why" in text
        assert "notebook" not in text
        assert "(h)" not in text
        files = {x.get("name"): base64.b64decode(x.text) for x in question.find("questiontext")[1:]}
        assert sorted(re.findall(r'@@PLUGINFILE@@/([^"]+)', text)) == sorted(files)
        table, figure, image = (files[name] for name in sorted(files))
        assert len(table.splitlines()) == 41
        assert figure[1:4] == image[1:4] == b"PNG"


def test_moodle_scores_ticks_as_the_checker_does_and_a_fixed_question_comes_once(room):
    ticks, proof = moodle(room, TICKS + PROOF)
    ((_, kind, answers),) = fields(ticks)
    shares = {re.sub("<.*?>", "", text): share for share, text, _ in answers}
    assert kind == "MULTIRESPONSE"
    assert shares == {"2": "%50%", "4": "%50%", "3": "%-100%", "None of these": "%-100%"}
    assert "Finish." in proof.findtext("graderinfo/text")


def test_a_quiz_of_choices_stays_one(room):
    (question,) = moodle(room, 'answers = "choices"\n' + QUIZ, draws=1)
    assert {kind for _, kind, _ in fields(question)} == {"MULTICHOICE_V"}


@pytest.mark.parametrize(
    "key, options",
    [
        ("17/29", {}),
        ("1004/1000", {}),
        ("-sqrt(2)*10^-5", {}),
        ("2000", {}),
        ("12", {"integer": True}),
        ("1 - exp(-9)", {"probability": True}),
        ("pi", {"rtol": 0.05, "also": ["22"]}),
    ],
)
def test_margins_agree_with_the_checker(key, options):
    answer = Number(key, **options)
    margins = margins_of(answer)
    shares = ("1", "1.0005", "0.9995", "1.003", "0.99", "1.04", "1.2", "7.0028")
    for value in (answer.value * Decimal(share) for share in shares):
        for typed in (f"{value:.{digits}g}" for digits in (3, 4, 5, 9)):
            assert any(x.holds(Decimal(typed)) for x in margins) == answer.is_right(typed), typed


def test_canvas_keeps_each_part_s_points_and_its_numbers_numeric(room):
    root, _ = canvas(room, QUIZ)
    groups = root.findall("assessment/section/section")
    assert [group.findtext(".//points_per_item") for group in groups] == ["1", "2", "1"]
    assert {group.findtext(".//selection_number") for group in groups} == {"1"}
    for factor, group in enumerate(groups[:2], 1):
        assert len(group.findall("item")) == 2
        for item in group.findall("item"):
            text = item.findtext("presentation/material/mattext")
            a, b = map(int, re.findall(r'content="[ab] = \{(\d+)', text))
            ends = {int(item.findtext(f".//{end}")) for end in ("vargte", "varlte")}
            assert (kind_of(item), ends) == ("numerical_question", {factor * (a + b)})
    for item in groups[2].findall("item"):
        (right,) = right_options(item)
        assert 'content="a"' in right


def right_options(item):
    texts = {x.get("ident"): x.findtext(".//mattext") for x in item.iter("response_label")}
    (rule,) = (x for x in item.iter("respcondition") if x.find("setvar") is not None)
    tests = rule.findall("conditionvar/varequal") + rule.findall("conditionvar/and/varequal")
    return sorted(texts[each.text] for each in tests)


def test_canvas_takes_a_number_unless_four_decimals_cannot_hold_it(room):
    root, _ = canvas(room, ALONE.format(7) + ALONE.format(700_001) + TICKS + PROOF)
    groups = root.findall("assessment/section/section")
    assert [{kind_of(item).split("_q")[0] for item in x.iter("item")} for x in groups] == [
        {"numerical"},
        {"multiple_choice"},
        {"multiple_answers"},
        {"essay"},
    ]
    assert right_options(groups[2].find("item")) == ["2", "4"]
    item = groups[0].find("item")
    value = int(re.search(r"Divide (\d+)", item.findtext(".//mattext"))[1]) / 7
    ends = [float(item.findtext(f".//{end}")) for end in ("vargte", "varlte")]
    assert ends == pytest.approx([value * 0.999, value * 1.001])


def test_canvas_keeps_awkward_text_and_files(room):
    root, archive = canvas(room, '[[problem]]\nid = "own/awkward"\n')
    assert kind_of(root.findall(".//item")[-1]) == "essay_question"
    text = root.findtext(".//presentation/material/mattext")
    assert re.findall(r"\[[\w.-]+\]", text) == []
    assert unquote(unquote(re.search(r'/equation_images/([^"]+)', text)[1])) == "E[ X] < 1"
    linked = re.findall(r'%24IMS-CC-FILEBASE%24/([^"]+)', text)
    assert len(linked) == 3
    assert set(linked) <= set(archive.namelist())


def test_a_pick_of_two_cannot_give_one_exercise_twice(room):
    room.write("problem_bank/own/again.py", (room.root / "problem_bank/own/sums.py").read_text())
    room.write("quizzes/q.toml", '[[problem]]\npick = 2\nfrom = ["own/sums", "own/again"]\n')
    done = quizgen.export(room.course, "q", to="moodle", out=room.root / "q.xml", draws=3)
    assert (done.pools, done.questions) == (2, 6)


@pytest.mark.parametrize(
    "to, out, quiz, words",
    [
        ("blackboard", "q.zip", QUIZ, "Choose from moodle, canvas"),
        ("canvas", "q.xml", QUIZ, "end the name in .zip"),
        ("moodle", "roster.csv", QUIZ, "part of the course"),
        ("moodle", "mine.xml", QUIZ, "left alone"),
        (
            "moodle",
            "q.xml",
            '[[problem]]\npoints = 6\nfrom = ["own/sums", "own/awkward"]',
            "one pool",
        ),
    ],
)
def test_what_cannot_be_exported_is_refused(room, to, out, quiz, words):
    room.write("quizzes/q.toml", quiz)
    mine = room.write("mine.xml", "mine")
    with pytest.raises(QuizgenError, match=words):
        quizgen.export(room.course, "q", to=to, out=room.root / out, draws=1)
    assert mine.read_text() == "mine"
    assert not list(room.root.glob("q.*"))
