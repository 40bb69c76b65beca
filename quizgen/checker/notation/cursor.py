"""A parser's place in the tokens, and the turns that it has taken at ambiguous spots."""

from collections.abc import Sequence

from quizgen.checker import limits
from quizgen.checker.errors import ReadError
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.vocabulary import CLOSERS

_END = Token("end", "", 0)


class Cursor:
    def __init__(self, tokens: Sequence[Token], taken: Sequence[bool]) -> None:
        self.tokens = [*tokens, _END]
        self.place = 0
        self.token = self.tokens[0]
        self.level = 0
        self.taken = taken
        self.forks = 0
        self.by_the_rules = True

    def fork(self, even: bool) -> bool:
        """Whether this run takes the second reading of the next ambiguous spot.

        At an `even` fork both readings have equal standing, as in a/bc. At any other the rules
        give the first, and the second is only what the student may have meant.
        """
        second = self.forks < len(self.taken) and self.taken[self.forks]
        self.forks += 1
        if second and not even:
            self.by_the_rules = False
        return second

    def advance(self) -> Token:
        token = self.token
        if token.kind != "end":
            self.place += 1
            self.token = self.tokens[self.place]
        return token

    def peek(self, offset: int = 1) -> Token:
        place = self.place + offset
        return self.tokens[place] if 0 <= place < len(self.tokens) else _END

    def sees(self, sign: str) -> bool:
        return self.token.text == sign and self.token.kind == "op"

    def accept(self, sign: str) -> bool:
        if self.token.text != sign or self.token.kind != "op":
            return False
        self.advance()
        return True

    def accept_all(self, *signs: str) -> bool:
        if any(self.peek(offset).text != sign for offset, sign in enumerate(signs)):
            return False
        return all(self.accept(sign) for sign in signs)

    def descend(self) -> None:
        self.level += 1
        if self.level > limits.NESTING:
            raise ReadError("too_deep", f"An answer may nest up to {limits.NESTING} levels deep.")

    def unexpected(self) -> ReadError:
        token = self.token
        if token.kind == "end":
            last = self.peek(-1)
            return ReadError("syntax", f"something is missing after {last.text}.", last.at)
        if token.text in CLOSERS and self.level == 0:
            return ReadError("bracket", f"this {token.text} closes nothing.", token.at)
        shown = token.text if token.text.isprintable() else "this character"
        return ReadError("syntax", f"{shown} cannot be read here.", token.at)
