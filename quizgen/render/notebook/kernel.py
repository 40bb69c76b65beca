"""Functions whose source is copied into notebooks, to run in a student's kernel.

Each stands alone, needs only the standard library, and keeps to what Python 3.8 reads.
Names in capitals are filled in as the source is copied.
"""

from typing import Any

from quizgen.render.notebook.seals import ANSWER, PAPER_CODE, STUDENT_ID


def answer(label: str, value: object = None) -> None:
    """Print a computed value as the answer to a part."""
    import numbers
    import sys

    def text(x: "Any") -> str:
        if hasattr(x, "tolist"):  # an array, a matrix or one of NumPy's numbers
            x = x.tolist()
        if hasattr(x, "free_symbols"):
            sympy = sys.modules["sympy"]
            if x.has(sympy.Float) and x.is_number:
                return text(float(x))
            return str(sympy.nsimplify(x, rational=True) if x.has(sympy.Float) else x)
        if isinstance(x, float) and x == x:
            return f"{x:.12g}"
        if isinstance(x, dict):  # the blanks of a table
            return "; ".join(f"{name} = {text(each)}" for name, each in x.items())
        if isinstance(x, (set, frozenset)):
            return "{" + ", ".join(sorted(map(text, x))) + "}"
        if isinstance(x, (list, range, tuple)):
            return ("(%s)" if isinstance(x, tuple) else "[%s]") % ", ".join(map(text, x))
        if isinstance(x, (str, numbers.Number)) and x == x:
            return " ".join(str(x).split())
        raise ValueError(f"{x!r:.40} is not a number, a formula, text or a list of them")

    try:
        print(f"{ANSWER} {label}:", "" if value is None or value is ... else text(value))
    except Exception as error:  # Raising would stop Run All.
        print(f"Nothing was recorded for {label}: {error}.", file=sys.stderr)


def pool_index(student_id: object, size: int) -> int:
    """Which paper an id gets, however its case, spaces and leading zeros are typed."""
    import hashlib

    plain = "".join(str(student_id).split()).casefold().lstrip("#0")
    return int(hashlib.sha256(plain.encode()).hexdigest(), 16) % size


def show_exercise(student_id: object, number: int, pool: "Any", names: "Any") -> None:
    """Show an exercise of this student's paper, and define its data among `names`."""
    import sys

    if not str(student_id).strip():
        print("Enter your student ID above, then run all cells.", file=sys.stderr)
        return
    code, exercises = pool[pool_index(student_id, len(pool))]
    print(f"{STUDENT_ID}: {student_id}\n{PAPER_CODE}: {code}")
    shown = names.setdefault("_shown", [])
    shown += [] if code in shown else [code]
    for earlier in shown:
        if earlier != code:
            print(f"{PAPER_CODE}: {earlier} was shown for another ID. Check all your answers.")
    markdown, data = exercises.get(number, ("Your paper has no such exercise.", {}))
    names.update(data)
    if "IPython" in sys.modules:
        sys.modules["IPython"].display.display({"text/markdown": markdown}, raw=True)
    else:
        print(markdown)
