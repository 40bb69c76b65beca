"""Any number of several options, with credit for a partly right selection."""

from quizgen.checker.kinds.choice import Choice
from quizgen.checker.result import Result


class MultiChoice(Choice):
    kind = "multi_choice"

    def validate(self) -> None:
        """Any selection may be the key, even none."""

    def judge(self, text: str) -> Result:
        picked = self.picked(text)
        wrong = self.choices.keys() - self.right
        earned = len(picked & self.right) / (len(self.right) or 1)
        return self.verdict(picked, max(0.0, earned - len(picked & wrong) / (len(wrong) or 1)))

    @property
    def instructions(self) -> str:
        return "Every letter that applies, or `none`. Wrong letters cost credit."
