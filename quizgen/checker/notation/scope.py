"""The names that a question declares, and the splitting of words into them."""

import difflib
from collections.abc import Iterable, Sequence
from functools import lru_cache

from quizgen.checker.errors import ReadError
from quizgen.checker.notation.scanner import Token
from quizgen.checker.notation.tree import SIZE, Node, apply, name
from quizgen.checker.notation.vocabulary import (
    CLOSERS,
    CONSTANTS,
    FOLDED_FUNCTIONS,
    FUNCTIONS,
    KEYWORDS,
    LETTER_FUNCTIONS,
    OPENERS,
    SHORT_FUNCTIONS,
    UNREAD_FUNCTIONS,
)

Meaning = tuple[str, str]  # a token's kind and text

_INDICES = "ijk"
_ACCENTS = ("bar", "hat", "tilde")
_SYNONYMS = {"lamda": "lambda", "lam": "lambda", "lmbda": "lambda"}
_VECTOR = ("func", "c")  # R's c(...) is never part of a longer word
_CALLS_ONLY = {"S": "same", "t": "transpose"}  # SymPy's S(2) and R's t(x)
_AFTER_A_NAME = frozenset("+*/^(),}<>!")  # signs that cannot be part of it
_BEFORE_SCRIPTS = frozenset({"frac", "dfrac", "tfrac", "binom", "^", "_"})
_BINDERS = (":", "|", "in", "=")
_SUMS = frozenset({"sum", "summation", "prod", "product"})
_LONGEST_WORD = 40
_SOLVERS = ("norm", "binom", "pois", "gamma", "beta", "chisq", "exp", "unif", "hyper", "t", "f")
_UNREAD = {prefix + law for prefix in "dpq" for law in _SOLVERS} | {"stats", "Phi", "solve"}
_UNREAD |= UNREAD_FUNCTIONS
_COMMON_WORDS: dict[str, Meaning] = {
    **{index: ("index", index) for index in _INDICES},
    **{word: ("func", op) for word, op in FUNCTIONS.items()},
    **{word: ("const", op) for word, op in CONSTANTS.items()},
}


class Scope:
    """Declared variables and samples. Spellings differ only by underscores: theta0 is theta_0."""

    def __init__(self, variables: Iterable[str] = (), samples: Iterable[str] = ()) -> None:
        self.variables, self.samples = tuple(variables), tuple(samples)
        self.macros: dict[str, Node] = {}
        self.declared: dict[str, Meaning] = {
            **{variable.replace("_", ""): ("name", variable) for variable in self.variables},
            **{sample: ("sample", sample) for sample in self.samples},
        }
        for sample in self.samples:
            self._add_sample_words(sample)
        for synonym, meant in _SYNONYMS.items():
            if meant in self.declared:
                self.declared.setdefault(synonym, self.declared[meant])
        if "sigma2" in self.declared:
            self._add_macro("sigma", apply("sqrt", name(self.declared["sigma2"][1])))
        self.words = _COMMON_WORDS | self.declared

    def _add_macro(self, word: str, tree: Node) -> None:
        if word not in self.declared:
            self.declared[word], self.macros[word] = ("macro", word), tree

    def _add_sample_words(self, sample: str) -> None:
        whole = Node("sample", (), sample)
        self.declared.setdefault(sample.swapcase(), ("sample", sample))
        for word in (sample, sample.swapcase()):
            if self.declared[word] != ("sample", sample):
                continue
            for suffix, op in (("bar", "mean"), ("barn", "mean"), ("max", "max"), ("min", "min")):
                self._add_macro(word + suffix, apply(op, whole))
            self._add_macro(word + "n", Node("at", (SIZE,), sample))
            for index in _INDICES:
                self._add_macro(word + index, Node("at", (Node("index", (), index),), sample))
            for letter in "Ss":
                self._add_macro(f"{letter}_{word}", apply("sd", whole))
        if len(self.samples) == 1:
            for word in ("S", "s", "S_n", "s_n"):
                self._add_macro(word, apply("sd", whole))
            for word in ("S2", "s2"):
                self._add_macro(word, apply("var", whole))

    def resolve(self, tokens: Sequence[Token]) -> list[Token]:
        """Replace each word by the names, functions and constants that it spells."""
        bound = _bound_words(tokens)
        words = self.words
        if bound:
            words = words | {word: ("index", word) for word in bound if word not in self.declared}
        resolved: list[Token] = []
        done = 0  # the tokens before this place are resolved
        for place in [place for place, token in enumerate(tokens) if token.kind == "word"]:
            if place < done:
                continue
            resolved += tokens[done:place]
            token, done = tokens[place], place + 1
            following = tokens[done].text if done < len(tokens) else ")"
            if token.text in self.declared and following in _AFTER_A_NAME:
                kind, text = self.declared[token.text]
                resolved.append(Token(kind, text, token.at, token.spaced))
                continue
            meanings, done = self._read_word(tokens, place, words)
            for count, (kind, text) in enumerate(meanings):
                resolved.append(Token(kind, text, token.at, token.spaced and not count))
        resolved += tokens[done:]
        return resolved

    def _read_word(
        self, tokens: Sequence[Token], place: int, words: dict[str, Meaning]
    ) -> tuple[list[Meaning], int]:
        word, at = tokens[place].text, tokens[place].at
        if word == "choose" and _fills_brackets(tokens, place):
            return [("op", word)], place + 1
        extensions = _extensions(tokens, place)
        for suffix, end in reversed(extensions):
            for start in range(min(len(word), _LONGEST_WORD)):
                last = self.declared.get(f"{word[start:]}_{suffix}") or words.get(
                    word[start:] + suffix
                )
                # log_2 and X_n are left to the parser, which also knows X_{n-1} and X_i^2.
                if last and not (last[0] == "func" and tokens[place + 1].text == "_"):
                    head = _split(word[:start], words)
                    if head is not None and not (head and word in words):
                        return [*head, last], end
        before = tokens[place - 1] if place else None
        after = tokens[place + 1] if place + 1 < len(tokens) else None
        meanings = self._read_alone(word, before, after, words)
        if meanings is None:
            raise self._unknown(word, at)
        if after and meanings and meanings[-1][0] in ("name", "const", "macro"):
            numbered = after.kind == "num" and not after.spaced
            if (numbered and not (before and before.text == "div")) or after.text == "_":
                if meanings[-1][1] == "lambda" and not extensions:  # Python's lambda_
                    return meanings, place + 2
                if not (before and before.text in _BEFORE_SCRIPTS):
                    suffix = extensions[0][0] if extensions else ""
                    raise self._unknown(word + ("" if numbered else "_") + suffix, at)
        return meanings, place + 1

    def _read_alone(
        self, word: str, before: Token | None, after: Token | None, words: dict[str, Meaning]
    ) -> list[Meaning] | None:
        if word in self.declared:
            return [self.declared[word]]
        opens = after is not None and after.text in OPENERS
        if word == "binom":  # kept apart from C, as it never stands between its arguments
            return [("func", word)]
        if word in KEYWORDS:
            return [("op", KEYWORDS[word])]
        if before and after:
            if word in ("U", "u") and before.text in CLOSERS and opens:
                return [("op", "cup")]
            if word in ("x", "X") and before.kind == after.kind == "num":
                return [("op", "*")]
            if after.text == "=" and before.text in ("(", ",") and len(word) > 2:
                return [("keyword", word)]
        if word in _CALLS_ONLY and after is not None and after.text == "(":
            return [("func", _CALLS_ONLY[word])]
        if word == "L" and before is not None and before.text.isdigit():  # R's 5L
            return []
        if word in ("R", "Z") and not opens and (before is None or before.text in ("in", "cap")):
            return [("const", "reals" if word == "R" else "integers")]
        if word == "T" and before and before.text in ("^", "{", ".", "="):
            return [("const", "true")] if before.text == "=" else [("op", "'")]
        if word == "E" and opens:
            return None  # an expectation, not Euler's number
        if word in LETTER_FUNCTIONS and words[word][0] == "func":
            infix = word in ("C", "P") and before is not None and after is not None
            if not (opens or infix or (after and (after.text == "_" or word == "Sigma"))):
                return None
        if word in words:
            return [words[word]]
        if word.lower() in FOLDED_FUNCTIONS and after:
            return [("func", FOLDED_FUNCTIONS[word.lower()])]
        if word in _UNREAD or len(word) > _LONGEST_WORD:
            return None
        pieces = _split(word, words)
        if pieces and after and after.text in ("(", "[") and _is_a_call(word, pieces):
            return None
        # Without this, prose would split into stray indices and one-letter functions.
        if pieces and pieces[-1][0] == "func" and after is None:
            return None
        return pieces

    def _unknown(self, word: str, at: int) -> ReadError:
        word = word[:_LONGEST_WORD]
        if word in _UNREAD:
            return ReadError("unknown_function", f"{word} is not read; give its value.", at)
        known = [*self.variables, *self.samples]
        near = [other for other in known if other.lower() == word.lower()]
        if word[:-1] in known and word[-1] in "234":
            near = [f"{word[:-1]}^{word[-1]}"]
        if not near and len(word) > 2:
            near = difflib.get_close_matches(word, [*known, "sqrt", "exp", "log"], 1, 0.7)
        if near:
            hint = f"did you mean {near[0]}?"
        else:
            hint = f"the names are {', '.join(known)}." if known else "use numbers only."
        return ReadError("unknown_name", f"{word} is not used here; {hint}", at)


@lru_cache(maxsize=512)
def scope_of(variables: tuple[str, ...], samples: tuple[str, ...] = ()) -> Scope:
    """One scope for each set of names, so that what was read in it can be shared."""
    return Scope(variables, samples)


def _split(word: str, words: dict[str, Meaning]) -> list[Meaning] | None:
    """Run-together words, longest first."""
    tails: dict[int, list[Meaning]] = {len(word): []}
    for start in reversed(range(len(word))):
        for end in tails:
            if words.get(word[start:end], _VECTOR) != _VECTOR:
                tails[start] = [words[word[start:end]], *tails[end]]
                break
    return tails.get(0)


def _is_a_call(word: str, pieces: Sequence[Meaning]) -> bool:
    """Whether a word before a bracket is likelier a function that we lack than a product.

    A product is made of distinct declared names, as in np(1 - p), and may end in a function, as in
    nlog(x), or in a function and its argument, as in sqrtn(xbar - mu).
    """
    factors = [piece for piece in pieces[:-2] if piece != ("const", "pi")]
    factors += [piece for piece in pieces[-2:] if piece[0] != "func" and piece != ("const", "pi")]
    strays = any(kind in ("const", "index", "func") for kind, _ in factors)
    repeats = len(set(factors)) < len(factors)
    return word in SHORT_FUNCTIONS or (len(word) > 2 and (strays or repeats))


def _extensions(tokens: Sequence[Token], place: int) -> list[tuple[str, int]]:
    """Ever longer suffixes that may belong to a word (0, _0, _{0}, -bar), and where each ends."""
    found: list[tuple[str, int]] = []
    suffix, place = "", place + 1
    while place < len(tokens) and len(found) < 3:
        token = tokens[place]
        if token.kind == "op":
            if token.text not in ("_", "-") or place + 1 == len(tokens):
                break
            inner, end = tokens[place + 1 : place + 2], place + 2
            if token.text == "-" and inner[0].text not in _ACCENTS:
                break
            if inner[0].text == "{":
                closes = (k for k in range(end, len(tokens)) if tokens[k].kind == "op")
                end = next(closes, len(tokens) - 1) + 1
                if tokens[end - 1].text != "}":
                    break
                inner = tokens[place + 2 : end - 1]
            if not inner or inner[0].kind == "op":
                break
        elif token.spaced and token.text not in _ACCENTS:
            break
        else:
            inner, end = [token], place + 1
        suffix, place = suffix + "".join(part.text for part in inner), end
        found.append((suffix, end))
    return found


def _fills_brackets(tokens: Sequence[Token], place: int) -> bool:
    """Whether an infix word has only sums between it and its brackets, as in (n-1 choose k)."""
    for side, end in ((tokens[:place][::-1], "("), (tokens[place + 1 :], ")")):
        signs = (
            k for k, token in enumerate(side) if token.kind == "op" and token.text not in "+-_"
        )
        stop = next(signs, 0)
        if not stop or side[stop].text != end:
            return False
    return True


def _bound_words(tokens: Sequence[Token]) -> list[str]:
    """The words that a text binds itself: x in {x : x > 1}, sum_{x=0}^3 and Sum(x, (x, 0, 3))."""
    texts = {token.text for token in tokens}
    sums = "," in texts and not _SUMS.isdisjoint(map(str.lower, texts))
    if not sums and ("{" not in texts or texts.isdisjoint(_BINDERS)):
        return []
    return [
        tokens[place + 1].text
        for place in range(len(tokens) - 2)
        if tokens[place + 1].kind == "word"
        and (
            tokens[place + 2].text in _BINDERS
            if tokens[place].text == "{"
            else sums and [tokens[place + k].text for k in (-1, 0, 2)] == [",", "(", ","]
        )
    ]
