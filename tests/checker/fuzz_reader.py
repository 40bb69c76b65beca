"""Fuzz the reader: no exception, no hang, and a printed reading reads back as the same tree.

    pip install atheris
    python -m tests.checker.fuzz_reader -max_total_time=120

Further arguments are libFuzzer's. The answers of the cases seed the search. A failing input is
saved in the current folder; give its path to run it again.
"""

import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["quizgen"]):
    from tests.checker.round_trip import ANSWERS, reads_back


def read(data):
    if data:
        reads_back(ANSWERS[data[0] % len(ANSWERS)], data[1:].decode(errors="ignore"))


def seed(folder):
    places = {answer.kind: place for place, answer in enumerate(ANSWERS)}
    for path in (Path(__file__).parent / "cases").glob("*.jsonl"):
        for count, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
            case = json.loads(line)
            text = str(case["answer"]).encode(errors="ignore")[:200]
            (folder / f"{path.stem}{count}").write_bytes(
                bytes([places.get(case["kind"], 1)]) + text
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        replay = any(not argument.startswith("-") for argument in sys.argv[1:])
        if not replay:
            seed(Path(corpus))
        arguments = [sys.argv[0], "-timeout=5", "-max_len=200", *sys.argv[1:]]
        atheris.Setup(arguments if replay else [*arguments, corpus], read)
        atheris.Fuzz()
