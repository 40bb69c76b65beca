"""Paper codes, such as `K7QM-3XDA`: short enough to copy by hand, and easy to find in a file."""

import re

# No 0, 1, I, L, O or U, which are misread.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
PATTERN = re.compile(rf"\b[{ALPHABET}]{{4}}-[{ALPHABET}]{{4}}\b")


def code_from(seed: int) -> str:
    letters = ""
    for _ in range(8):
        seed, index = divmod(seed, len(ALPHABET))
        letters += ALPHABET[index]
    return f"{letters[:4]}-{letters[4:]}"


def tidy_code(typed: str) -> str:
    """The printed form of a code typed in any case, with or without its dash."""
    letters = re.sub(r"[\W_]", "", typed).upper()
    return f"{letters[:4]}-{letters[4:]}" if len(letters) == 8 else letters
