"""Exercises written in Markdown."""

from fractions import Fraction

import pytest

from quizgen import QuizgenError, Rng
from quizgen.authoring.bank import Bank
from quizgen.authoring.drawing import Request, draw, minutes_of, restore
from quizgen.authoring.search import mentions
from quizgen.authoring.variants import freeze
from quizgen.checker.distribution_functions import FUNCTIONS
from quizgen.grading.marks.judging import following_through

HEAD = "# Title\n\n```python draw\nn, total, b = 6, 40, -3\n```\n\nYou see <<n>>.\n\n"  # 8 lines


@pytest.fixture
def page(tmp_path):
    def load(text, name="own/page.md"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return Bank(tmp_path)[name.split(".")[0].replace("_", "-")]

    return load


def parts_of(exercise, case=""):
    drawn = draw(Request(exercise, case), Rng(1))
    freeze(drawn, Rng(1), "slot", 1)
    return {part.name: part for part in drawn.parts}


@pytest.mark.parametrize(
    ("item", "right", "wrong"),
    [
        ("number: `n/total`", "0.15", "40/6"),
        ("number: `b^2 - b`", "12", "-6"),
        ("number: `2^b + 2n`", "12.125", "26.125"),
        ("number: `total/<<Fraction(n, 4)>>`", "80/3", "5/3"),
        ("number: `1e-3*n + exp(b)`", "0.006 + exp(-3)", "0.006"),
        ("number: `total - n`; integer; unit: fish", "34 fish", "34.001"),
        ("number: `qt(0.975, n - 1)`", "2.571", "2.447"),
        ("number: `pnorm(b, sd=n, lower.tail=FALSE) + Phi(0)`", "1.1915", "0.8085"),
        ("expression: `2*y/n^2, 0 < y < n`; vars: y real", "y/18, 0<y<6", "y/18"),
        ("expression: `n*b`; vars: b real", "6b", "-18"),
        ("expression: `n*q`; vars: p unit; let: n, q = 1 - p", "n(1-p)", "6p"),
        ("statistic: `sum(X)/n + total`", "mean(X) + 40", "sum(X)/6 + 40"),
        ("proportional: `t^n`\n  - vars: t positive\n  - where: `t > total`", "2t^6", "t^5"),
        ("distribution: `Gamma(n, scale=total)`", "Gamma(6, 1/40)", "Gamma(6, 40)"),
        ("set: `{b, ..., n}`; var: k; integer", "-3 <= k <= 6", "-2 <= k <= 6"),
        ("set: <<{n, b}>>", "{-3, 6}", "{6}"),
        ("matrix: `[[n, b], [0, 1/n]]`; free: (1, 0)", "[[6,-3],[9,1/6]]", "[[6,3],[0,1/6]]"),
        ("interval: `total ± n`", "(34, 46)", "(34, 45)"),
        ("table\n  | a | b |\n  |-|-|\n  | [[n: n - 1]] | [[total/n]] |", "5, 8", "5, 6.667"),
        ("multi_choice: n, b; shuffle: no\n  - n: N\n  - b: Bee\n  - c: See", "A, B", "A"),
        ("choice; shuffle: no\n  - u when `b > 0`: Up\n  - d otherwise: Down", "B", "A"),
        ("choice: <<str(n)>>; shuffle: no\n  - <<k>> for `k in (5, 6)`: <<k>> fish", "B", "A"),
    ],
)
def test_a_key_is_notation_over_the_drawn_names(page, item, right, wrong):
    answer = parts_of(page(f"{HEAD}## p\n- {item}\n"))["p"].answer
    assert answer.check(right).verdict == "correct"
    assert answer.check(wrong).verdict != "correct"


TABLE = "table\n  | a | b |\n  |-|-|\n  | [[df: n]] | [[{}]] |"


@pytest.mark.parametrize(
    ("first", "second", "key", "slip", "followed"),
    [
        ("number: `n/total`", "number: `log(2)/first_part`", "4.621", "1/2", "1.386"),
        ("number: `b`", "number: `2*pt(-abs(first_part), n)`", "0.02401", "2", "0.09243"),
        ("interval: `(b, n)`", "number: `first_part[1] - first_part[0]`", "9", "(1, 5)", "4"),
        ("number: `n`", "interval: `total ± first_part`", "(34, 46)", "2", "(38, 42)"),
        (
            "expression: `1/t`; vars: t positive",
            "number: `first_part`; at: t = n",
            "1/6",
            "t^2",
            "36",
        ),
        ("statistic: `mean(X)`", "number: `first_part`; at: X = [n, 1, 1]", "8/3", "max(X)", "6"),
        ("number: `n`", "number: `36`; follow: `first_part^2`", "36", "5", "25"),
        (TABLE.format(1), "number: `2*first_part[df]`", "12", "5, 1", "10"),
        ("number: `n`", TABLE.format("2*first_part"), "6, 12", "5", "6, 10"),
        (
            "number: `n`",
            "choice; shuffle: no\n  - hi when `first_part > 5`: High\n  - lo otherwise: Low",
            *("A", "4", "B"),
        ),
    ],
)
def test_naming_an_earlier_part_follows_through(page, first, second, key, slip, followed):
    parts = parts_of(page(f"{HEAD}## first-part\n- {first}\n## second\n- {second}\n"))
    earlier, part = parts["first-part"].answer, parts["second"]
    assert part.answer.is_right(key) and not part.answer.is_right(followed)
    assert part.follow.agrees(part.answer, {"first-part": earlier})
    result = part.follow.check(part.answer, followed, {"first-part": (earlier, slip)})
    assert (result.reason, result.credit) == ("follow_through", 1)


CASES = """# Cases
- cases: plain, tie
- minutes: 12; level: advanced; chapter: 7.10

```python draw
_unrecorded = 2
k = rng.integer(3, 900) * _unrecorded
```
```python
formula = {"plain": "k + 1", "tie": "k - 1"}[case]
```
It is <<case>>.

## only if `case == "tie"`
- number: `k`

## times-<<j>> for `j in (2, 3)`
- number: `j*formula`; points: <<j>>
- mistake for `d in (1, 2)` if `d < j`: `-d` Not minus <<d>>.
  - credit: 0.5; name: sign

## proof
- written
  - States it. (weight 3)
  - if `case == "tie"`: Treats the tie.
"""


def test_cases_conditions_and_repetition(page):
    exercise = page(CASES)
    assert list(parts_of(exercise, "plain")) == ["times-2", "times-3", "proof"]
    request = Request(exercise, "tie")
    variant = freeze(draw(request, Rng(5)), Rng(1), "slot", 1)
    (k,) = variant.parameters.values()
    _, twice, thrice, proof = variant.items
    assert (Fraction(thrice.key), thrice.points, len(twice.mistakes)) == (3 * (k - 1), 3, 1)
    found = [(m["feedback"], m["credit"], m["name"]) for m in thrice.mistakes]
    assert found == [("Not minus 1.", 0.5, "sign"), ("Not minus 2.", 0.5, "sign")]
    assert [step.share for step in proof.rubric] == [0.75, 0.25]
    assert freeze(restore(request, variant), Rng(2), "slot", 1, variant) == variant


def test_minutes_are_shared_by_points(page):
    exercise = page(CASES)
    assert (exercise.minutes, exercise.level, exercise.chapter) == (12, "advanced", "7.10")
    assert minutes_of(Request(exercise, "plain", ("times-3",))) == 6


def test_only_wanted_parts_are_built(page):
    exercise = page(f"{HEAD}## a\n- number: `n`\n## c\n- number: `1/0`\n## d\n- number: `2*a`\n")
    variant = freeze(draw(Request(exercise, parts=("d",)), Rng(1)), Rng(1), "slot", 1)
    assert [(item.key, item.follow) for item in variant.items] == [("12", None)]


@pytest.mark.parametrize(
    ("left_out", "named"),
    [
        ("number: `n`", "a"),
        ("distribution: `Gamma(n, 2)`", "a[0]"),
        ("table\n  | x |\n  |---|\n  | [[size: n]] |", "a[size]"),
    ],
)
def test_a_part_that_is_left_out_follows_through_by_its_key(page, left_out, named):
    parts = f"## a\n- {left_out}\n## c\n- number: `total`\n## d\n- number: `{named}*c + 1`\n"
    drawn = draw(Request(page(HEAD + parts), parts=("c", "d")), Rng(1))
    c, d = freeze(drawn, Rng(1), "slot", 1).items
    credits = [following_through(d, text, {"c": (c, "30")}).credit for text in ("181", "151")]
    assert (d.key, credits) == ("241", [1, 0])


@pytest.mark.parametrize(
    ("text", "line", "mend"),
    [
        ("## p\n- numbr: `n`", 10, "Did you mean 'number'"),
        ("## p\n- number: `n`\n- mistak: `1` No.", 11, "Did you mean 'mistake'"),
        ("## p\n- number: `n`; rtoll: 0.1", 10, "Did you mean 'rtol'"),
        ("## p\n- first, think\n- number: `n`", 10, "'*'"),
        ("## p\nOne\nand <<n two.\n- number: `n`", 11, "no partner"),
        ("## p\n- number: `n`\n\n> One\n> <<totl>>", 13, "Did you mean 'total'"),
        ("## p\n<% if n %>\n- number: `n`", 10, "endif"),
        ("## p\n- number: `n/totl`", 10, "Did you mean 'total'"),
        ("## p\n- number: `n(n - 1)`", 10, "n*("),
        ("## p\n- number: `n`\n- mistake: `zz` No.", 11, "'zz'"),
        ("## p\n- number: `n`\n- mistake: `1`", 11, "what to tell"),
        ("## p\n- number: `n`\n- mistake if `m`: `1` No.", 11, "'m'"),
        ("## p\n- number: `n`\n\nThe answer is six.", 12, "'>'"),
        ("## p\n- number: `n`\n- number: `b`", 11, "a key already"),
        ("## p\n- number: `n`\n- points: two", 11, "a number"),
        ("## p\nNo key.", 9, "no key"),
        ("## p\n- number: `n`\n## p\n- number: `b`", 11, "two parts"),
        ("## two words\n- number: `n`", 9, "one word"),
        ("## n\n- number: `total`\n## p\n- number: `2*n`", 12, "<<n>>"),
        ("## p\n- number: `qt(2, n)`", 10, "no value"),
        ("```python\nx = 1\ny = 1/0\n```\n## p\n- number: `n`", 11, "ZeroDivision"),
        ("```python\nx = = 1\n```\n## p\n- number: `n`", 10, "SyntaxError"),
        ("```python\nn = 7\n```\n## p\n- number: `n`", 10, "cannot change"),
        ("```python drow\n```\n## p\n- number: `n`", 9, "no block"),
        ("```python\nx = 1\n## p", 9, "never closed"),
        ("- level: hard\n\n## p\n- number: `n`", 9, "introductory"),
        ("## p\n- number: `n`\n\n> See ![a map](map.png).", 9, "map.png"),
    ],
)
def test_a_slip_gets_one_line_with_its_place_and_mend(page, text, line, mend):
    with pytest.raises(QuizgenError) as raised:
        parts_of(page(HEAD + text + "\n"))
    message = str(raised.value)
    assert f"page.md:{line}:" in message and mend in message and "\n" not in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_page_as_windows_saves_it(page, encoding):
    text = f"{HEAD}## p\nCafé?\n\n- number: `n`\n".replace("\n", "\r\n")
    assert parts_of(page(text.encode(encoding)))["p"].prompt == "Café?"


def test_a_courses_page_overrides_the_shipped_exercise_and_may_use_its_own_kind(page, tmp_path):
    from quizgen.checker import KINDS

    (tmp_path / "_kinds.py").write_text(
        "from quizgen.checker import Answer, Result, register_kind\n"
        "@register_kind\nclass Word(Answer):\n    kind, instructions = 'word', 'A word.'\n"
        "    def __init__(self, key, hint=None):\n        super().__init__(key, hint=hint)\n"
        "    def judge(self, text):\n        return Result('correct', 'equal', '', credit=1)\n"
    )
    try:
        exercise = page(f"{HEAD}## p\n- word: `ancillary`; hint: short\n", "bayes/normal.md")
        data = parts_of(exercise)["p"].answer.to_data()
    finally:
        KINDS.pop("word", None)
    assert (data["key"], data["options"]) == ("ancillary", {"hint": "short"})


def test_search_reads_what_a_reader_sees(page):
    path = page(f"{HEAD}## p\nUse Bayes' rule, and Cramér.\n- number: `total`\n").path
    found = [
        w for w in ("Bayesian", "cramer", "total", "python", "number") if mentions("a", path, [w])
    ]
    assert found == ["Bayesian", "cramer"]


@pytest.mark.parametrize(
    ("name", "arguments", "value"),
    [
        ("qchisq", (0.95, 1), 1.959964**2),
        ("pgamma", (1, 1, 2), 0.8646647),
        ("dexp", (1, 2), 0.2706706),
        ("dgeom", (0, 0.25), 0.25),
        ("dhyper", (1, 2, 3, 2), 0.6),
        ("punif", (3, 2, 6), 0.25),
        ("qlnorm", (0.5, 1, 3), 2.7182818),
    ],
)
def test_distribution_functions_take_the_parameters_of_r(name, arguments, value):
    assert FUNCTIONS[name](*arguments) == pytest.approx(value)


def test_students_cannot_use_distribution_functions(page):
    answer = parts_of(page(f"{HEAD}## p\n- number: `qnorm(0.975)`\n"))["p"].answer
    assert answer.check("qnorm(0.975)").verdict == "invalid"
