"""Made-up papers that use every feature of the pages."""

import math
import random
from itertools import zip_longest

from quizgen.model.figure import Figure, Series
from quizgen.model.marks import Mark, Sheet
from quizgen.model.paper import Criterion, Heading, IssuedPart, Option, Paper, Variant
from quizgen.model.paper_codes import code_from
from quizgen.model.student import Student

HEADING = Heading(
    title="Quiz 3",
    course="STAT 201: Mathematical Statistics",
    date="12 February 2027",
    instructions="You have **25 minutes**. Show your work, and put each answer in its box.",
)
ADA = Student("s001", "Ada Example", section="A")


def part(label="1a", **changes):
    fields = {
        "name": "part" + label,
        "label": label,
        "prompt": "Find the method-of-moments estimate of $N$.",
        "instructions": "A number, exact or to 3 significant digits, such as `2/7` or `0.286`.",
        "points": 2.0,
        "space": 3,
        "answer": {"kind": "number", "key": "86421"},
        "key": "86421",
        "key_shown": "$86421$",
        "solution": "The worked solution.",
    }
    return IssuedPart(**fields | changes)


def variant(*parts, number=1, question="A pond holds $N$ fish.", **changes):
    fields = {
        "slot": f"s{number}",
        "parameters": {},
        "problem": "intro/pond",
        "case": "",
        "title": "A pond",
    }
    return Variant(
        **fields | changes,
        number=number,
        question=question,
        items=parts or (part(),),
    )


def paper(*variants, seed=0, series="own", holder="s001"):
    code = code_from(random.Random(seed).getrandbits(60))
    variants = variants or (variant(),)
    return Paper(quiz="week03", code=code, series=series, holder=holder, variants=variants)


def likelihood(m, n, x):
    sizes = range(m + n - x, 3 * m * n // x, max(1, m * n // x // 15))
    points = [(N, math.comb(m, x) * math.comb(N - m, n - x) / math.comb(N, n)) for N in sizes]
    best = max(points, key=lambda point: point[1])
    series = (Series("stems", tuple(points)),)
    return Figure("The likelihood, with its maximum marked.", "$N$", "$L(N)$", series, (best,))


def pond(rng, number):
    m, n, x = rng.randint(20, 60), rng.randint(20, 60), rng.randint(3, 12)
    return variant(
        part(
            f"{number}a",
            key_shown=rf"$\frac{{{m * n}}}{{{x}}}$",
            solution=rf"Since $\E X = mn/N$, solve ${x} = {m}\cdot {n}/N$ for $N$.",
            mistakes=({"shown": f"${m + n - x}$", "feedback": "That counts only the fish seen."},),
        ),
        part(
            f"{number}b",
            prompt="Find every value of $N$ that maximizes the likelihood.",
            instructions="A set of whole numbers, such as `{3}` or `{3, 4}`.",
            key_shown=rf"$\{{{m * n // x}\}}$",
            solution=rf"""The ratio of successive likelihoods is
$$\frac{{L(N)}}{{L(N-1)}} = \frac{{(N-{m})(N-{n})}}{{N(N-{m + n - x})}},$$
which exceeds 1 exactly when $N < {m * n}/{x}$. So $\hat N = {m * n // x}$.""",
            figure=likelihood(m, n, x) if number == 1 else None,
        ),
        number=number,
        title="Capture and recapture",
        question=f"You tag $m = {m}$ of a pond's $N$ fish, then catch $n = {n}$; {x} carry tags.",
    )


def waiting(rng, number):
    k = rng.randint(2, 9)
    texts = ("It is *unbiased*.", r"It is biased, with $\Var \hat\theta \to 0$.", "Neither.")
    return variant(
        part(
            f"{number}a",
            prompt=r"Which holds for $\hat\theta = X_{(n)}$?",
            instructions="Choose one option.",
            answer={"kind": "choice", "key": "B"},
            options=tuple(Option(c.lower(), c, t) for c, t in zip("ABC", texts, strict=True)),
            key_shown="**B**",
            points=1.0,
            space=0,
        ),
        part(
            f"{number}b",
            prompt=r"Prove that $\hat\theta$ is consistent.",
            instructions="Write your argument in the box.",
            answer={"kind": "written"},
            key="",
            key_shown="",
            space=5,
            rubric=(
                Criterion("Finds the cdf of $X_{(n)}$.", 0.5),
                Criterion("Takes the limit.", 0.5),
            ),
            solution=rf"$P(|\hat\theta-\theta| > \epsilon) = (1-\epsilon/\theta)^{{{k}n}} \to 0$.",
        ),
        number=number,
        title="A power law",
        question=rf"""Let $X_1, \dots, X_n$ be iid with density
$$f(x;\theta) = \frac{{{k} x^{{{k - 1}}}}}{{\theta^{{{k}}}}}, \quad 0 < x < \theta.$$

| $x$ | 1 | 2 | 3 |
|---|---|---|---|
| count | {k} | {rng.randint(1, 30)} | {rng.randint(1, 30)} |
""",
    )


def full_paper(seed=0, exercises=2, **changes):
    rng = random.Random(seed)
    makers = [pond, waiting] * exercises
    return paper(*(makers[i](rng, i + 1) for i in range(exercises)), seed=seed, **changes)


def sheet(marked, *changes, student=ADA, **totals):
    """Right answers, apart from the changes to the first few marks."""
    marks = []
    for (v, i), change in zip_longest(marked.parts(), changes, fillvalue={}):
        fields = {"score": i.points, "verdict": "correct", "reason": "equal", "answer": i.key}
        marks.append(
            Mark(slot=v.slot, part=i.name, label=i.label, points=i.points, **fields | change)
        )
    score = sum(mark.score or 0 for mark in marks)
    fields = {"status": "graded", "score": score, "max_score": marked.points, "marks": tuple(marks)}
    return Sheet(student=student, code=marked.code, **fields | totals)


def mixed_sheet(marked):
    return sheet(
        marked,
        {
            "score": 0.0,
            "verdict": "incorrect",
            "answer": "44+46-3",
            "read_latex": "44 + 46 - 3",
            "message": "This is not the value asked for.",
            "advice": "That counts only the $m+n-x$ fish *seen*.",
        },
        {"reason": "follow_through", "answer": "{87}", "message": "Right, given your 1a."},
        {"score": None, "verdict": "invalid", "answer": "B or C", "message": "Choose one."},
        {
            "score": 1.0,
            "answer": "By the cdf.\nSo it is.",
            "comment": "Take the limit.",
            "rubric": (0,),
        },
        status="review",
        score=2.5,
        penalty=0.5,
    )
