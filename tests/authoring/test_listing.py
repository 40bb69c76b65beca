from dataclasses import asdict

from quizgen.authoring.bank import Bank
from quizgen.authoring.listing import listing


def test_a_heading_says_what_the_loaded_exercise_does():
    bank = Bank()
    for name in bank.ids:
        listed = asdict(listing(bank, name))
        assert listed == {field: getattr(bank[name], field) for field in listed}
