"""How well and how quickly simulated scans are read: `python scanning.py [SEED [PAGES]]`."""

import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

import measuring
import numpy as np
from simulated_scans import FAINT, PENS, Writer, as_pdf, printed_pages, scan

import quizgen
from quizgen.grading.state import quiz_state
from quizgen.render.pdf.layout import find_layout

EXERCISES = "intro/capture-recapture", "intro/statistic", "asymptotics/modes"
MARKS = {
    "fill": 8, "cross": 3, "tick": 3, "nothing": 1, "erased and filled": 1, "erased": 1,
    "cancelled and filled": 1, "cancelled": 1, "two fills": 1, "dot": 1,
}  # fmt: skip
WRITING = {"written": 5, "faint": 2, "above the box": 1, "empty": 2}


def pick(rng, weights):
    return rng.choice(list(weights), p=np.array(list(weights.values())) / sum(weights.values()))


def make_course(root, rng, students, versions):
    with quizgen.init(root) as course:
        ids = [str(number) for number in rng.choice(9 * 10**6, students, replace=False) + 10**6]
        rows = (f"{each},Student {place:04}\n" for place, each in enumerate(ids))
        (root / "roster.csv").write_text("id,name\n" + "".join(rows))
        heading = 'versions = 3\npaper = "a4"\n' if versions else ""
        problems = "".join(f'[[problem]]\nid = "{each}"\n' for each in EXERCISES)
        (root / "quizzes/q.toml").write_text(f'title = "Quiz"\n{heading}{problems}')
        quizgen.build(course, "q", only=["pdf"])
    return ids


def answer(writer, regions, several):
    """Write one part's answer. Returns how, and the reading that is right, if one is."""
    rng, first = writer.rng, regions[0]
    if first.kind == "answer":
        how = pick(rng, WRITING)
        letters = rng.integers(1, 12)
        x = first.x + rng.uniform(12, first.w - 8 * letters + 5)
        if how != "empty":
            y = first.y + (-rng.uniform(14, 45) if how == "above the box" else 19)
            writer.words(x, y, letters, FAINT if how == "faint" else None)
        return how, "" if how == "empty" else None
    how = pick(rng, MARKS)
    one, other = (regions[index] for index in rng.permutation(len(regions))[:2])
    if how == "two fills":
        writer.bubble(one, "fill")
        writer.bubble(other, "fill")
        return how, ", ".join(sorted([one.option, other.option])) if several else None
    if how.endswith(" and filled"):
        writer.bubble(other, how.split()[0])
        writer.bubble(one, "fill")
    elif how != "nothing":
        writer.bubble(one, how)
    return how, "" if how in ("nothing", "erased", "cancelled", "dot") else one.option


def sit(root, ids, versions, rng):
    """Each page of print.pdf once it is written on, with its student, number and answers."""
    sheets = printed_pages(root / "build/q/print.pdf")
    with quizgen.Course(root) as course:
        papers = quiz_state(course, "q").papers
        for place, student in enumerate(ids):
            stem = f"version-{'ABC'[place % 3]}" if versions else student
            layout = find_layout((root / f"build/q/students/{stem}.pdf").read_bytes())
            kinds = {part.label: part.kind for _, part in papers[layout.code].parts()}
            pen = PENS[rng.integers(len(PENS))]
            pages = list(islice(sheets, layout.pages + layout.pages % 2))
            for number, page in enumerate(pages[: layout.pages], 1):
                writer, parts = Writer(page, rng, pen), {}
                if number == 1:
                    writer.id_grid(layout, student)
                for region in layout.regions:
                    if region.page == number and region.label:
                        parts.setdefault(region.label, []).append(region)
                truth = {k: answer(writer, v, kinds[k] != "choice") for k, v in parts.items()}
                yield writer.page, (student, number, truth)


def trial(root, rng, pages, versions):
    """Counts of what became of about this many pages, and of the parts on them."""
    ids = make_course(root, rng, pages // 2, versions)
    (folder := root / "in").mkdir()
    truths = {}
    for page, truth in sit(root, ids, versions, rng):
        if len(truths) >= pages and truth[1] == 1:
            break
        name = f"{rng.bytes(8).hex()}.jpg"
        picture = scan(page, rng, rng.integers(100, 301), rng.random() < 0.4, rng.integers(4))
        (folder / name).write_bytes(picture)
        truths[name] = truth
    tally = Counter({("pages", "in all"): len(truths)})
    with quizgen.Course(root) as course:
        quizgen.grade(course, "q", folder)
        works = [attempt.submission for attempt in quiz_state(course, "q").history.attempts]
    for work in works:
        student, number, parts = truths[Path(work.source.split(",")[0]).name]
        if work.student not in (None, student) or work.scan_info.number not in (0, number):
            tally["pages", "MISPLACED"] += 1
        elif work.student and not work.doubts:
            tally["pages", "placed unaided"] += 1
        else:
            why = ", ".join(doubt.reason for doubt in work.doubts) or "listed"
            tally["pages", f"{'placed' if work.student else 'not placed'} ({why})"] += 1
        for response in work.responses:
            how, right = parts[response.label]
            outcome = "right" if response.text == right else "MISREAD"
            tally[str(how), "to review" if response.doubt else outcome] += 1
    return tally


def costs(root, rng):
    """A scanner's PDF at 200 dpi, through the command, and again with five times the pages."""
    ids = make_course(root, rng, 125, versions=False)
    jpegs = [scan(page, rng, 200) for page, _ in islice(sit(root, ids, False, rng), 250)]
    for pages in (jpegs[:50], jpegs):
        cost = measuring.quizgen(root, "grade", "q", as_pdf(pages, root / "stack.pdf"))
        measuring.report(f"grade {len(pages)} pages at 200 dpi", cost, len(pages))


def main(seed=2027, pages=500):
    rng = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as scratch:
        tally = trial(Path(scratch, "named"), rng, pages // 2, versions=False)
        tally += trial(Path(scratch, "shared"), rng, pages // 2, versions=True)
        for row in ("pages", *MARKS, *WRITING):
            counts = (f"{n} {outcome}" for (how, outcome), n in sorted(tally.items()) if how == row)
            print(f"{row:24}{', '.join(counts)}", flush=True)
        costs(Path(scratch, "timed"), rng)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
