import random

import pytest
from scipy import stats

import quizgen
from quizgen.exchange.results.report import keys_of
from quizgen.grading.review.analysis import analyse
from quizgen.grading.state import quiz_state


def sit(room, size, answer):
    """Grade a class in which student n, whose keys are given, answers `answer(n, all_keys)`."""
    room.write("roster.csv", "id,name\n" + "".join(f"s{n},<b>{n}\n" for n in range(size)))
    room.build()
    keys = [room.keys(f"s{n}") for n in range(size)]
    lines = (f"s{n},{part},{text}\n" for n in range(size) for part, text in answer(n, keys).items())
    quizgen.grade(
        room.course, "q", room.write("all.csv", "id,part,answer\n" + "".join(lines)), yes=True
    )
    state = quiz_state(room.course, "q")
    return analyse(state.sheets(), keys_of(state))


def report(room):
    return (room.output / "grades/report.html").read_text(encoding="utf-8")


def test_a_small_class_gets_rates_and_mistakes_but_no_item_statistics(room):
    def answer(n, keys):
        a, b = room.paper(f"s{n}").variants[0].parameters.values()
        return [keys[n], {"1a": a - b}, {"1a": a - b}, {"1a": "(("}, {}][n]

    analysis = sit(room, 5, answer)
    first = analysis.parts[0]
    assert analysis.histogram == [1, 2, 0, 0, 0, 0, 0, 0, 0, 1]
    assert first.outcomes == {"right": 1, "partial": 2, "open": 1}
    assert first.success == pytest.approx(2 / 3)
    assert [(each.title, len(each.members)) for each in first.mistakes] == [
        ("That is the difference.", 2)
    ]
    assert (first.difficulty, first.discrimination, first.warnings) == (None, None, [])
    assert "That is the difference." in report(room)
    assert "Discrimination" not in report(room)


def test_item_statistics_agree_with_scipy_and_honest_slips_accuse_nobody(room):
    rng = random.Random(2)

    def answer(n, keys):
        slips = {"1a": rng.randint(1000, 9000), "1b": rng.randint(2000, 18000)}
        return keys[n] | {part: slip for part, slip in slips.items() if rng.random() > n / 40}

    analysis = sit(room, 40, answer)
    grades = room.grades().values()
    own = [float(row["1a"]) for row in grades]
    expected = stats.pearsonr(own, [float(row["1b"]) + float(row["1c"]) for row in grades])
    first = analysis.parts[0]
    assert first.discrimination == pytest.approx(
        (expected.statistic, *expected.confidence_interval()), abs=1e-4
    )
    wilson = stats.binomtest(own.count(0), 40).proportion_ci(method="wilson")
    assert first.difficulty[1:] == pytest.approx(tuple(wilson), abs=1e-4)
    assert analysis.parts[2].discrimination is None
    assert analysis.fits == []
    assert not any(part.warnings for part in analysis.parts)
    assert "Discrimination" in report(room)


def test_a_wrong_key_shows_through_different_numbers(room):
    def answer(n, keys):
        options = room.paper(f"s{n}").variants[0].items[2].options
        (letter,) = (option.letter for option in options if option.id == "second")
        return {"1a": int(keys[n]["1a"]) + 1, "1b": 3 * int(keys[n]["1b"]), "1c": letter}

    said = [" ".join(part.warnings) for part in sit(room, 6, answer).parts]
    assert "None of the 6 answers earned full marks" in said[0]
    assert "6 of the 6 answers are the key + 1" in said[0]
    assert "3 times the key" in said[1]
    assert "the option “second”" in said[2]
    for part in ("1a", "1b", "1c"):
        assert "Keys to check" in report(room)
        quizgen.void(room.course, "q", part)
    assert "Keys to check" not in report(room)


def test_answers_that_fit_another_paper(room):
    (fit,) = sit(room, 12, lambda n, keys: keys[7 if n == 3 else n]).fits
    assert (fit.student.id, fit.papers) == ("s3", (room.paper("s7").code,))
    assert "&lt;b&gt;7, s7" in report(room)


def test_the_keys_follow_the_papers(room):
    for size in (3, 5):
        sit(room, size, lambda n, keys: keys[n])
        keys = keys_of(quiz_state(room.course, "q"))
        assert {len(each) for each in keys.by_part.values()} == {size}


def test_one_mistake_is_counted_once_whatever_numbers_its_advice_holds(room):
    advice = 'f"You took {self.b} from {self.a}."'
    room.edit("problem_bank/own/sums.py", '"That is the difference."', advice)

    def answer(n, keys):
        a, b = room.paper(f"s{n}").variants[0].parameters.values()
        return keys[n] | {"1a": a - b}

    ((part, group),) = sit(room, 6, answer).commonest
    assert (part.label, len(group.members)) == ("1a", 6)
    assert len({mark.advice for _, mark in group.members}) > 1


def test_points_that_await_review_are_not_counted_as_earned(room):
    assert sit(room, 1, lambda n, keys: keys[n] | {"1b": "(("}).percents == [50]
