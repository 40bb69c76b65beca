"""Compile and run the Python of a page, so that errors carry the page's own line numbers."""

import ast
from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import CodeType
from typing import Any

from quizgen.authoring.exercise import Slip
from quizgen.authoring.markdown.page import Block, Clauses

Names = dict[str, Any]

DEFINITIONS = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda


def statements(block: Block, path: str) -> list[ast.stmt]:
    return ast.parse("\n" * block.line + block.code, path).body


def compiled(body: Iterable[ast.stmt], path: str) -> CodeType:
    return compile(ast.Module(list(body), []), path, "exec", dont_inherit=True)


def ending_in_figure(block: Block, path: str) -> CodeType:
    """Code that leaves the value of its last line in `_figure`."""
    *body, last = statements(block, path) or [ast.Pass()]
    if not isinstance(last, ast.Expr):
        raise Slip("end this block with the figure itself, such as plot(...).", block.line)
    kept = ast.copy_location(ast.Assign([ast.Name("_figure", ast.Store())], last.value), last)
    return compiled([*body, ast.fix_missing_locations(kept)], path)


def assigned(nodes: Iterable[ast.AST], *, definitions: bool = True) -> Iterator[str]:
    """The names that statements set, in order; those of imports and functions too, if asked."""
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names = (each.asname or each.name.split(".")[0] for each in node.names)
            yield from names if definitions else ()
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield from [node.name] * definitions
        elif not isinstance(node, _COMPREHENSIONS):
            yield from assigned(ast.iter_child_nodes(node), definitions=definitions)


@lru_cache(maxsize=4096)
def expression(source: str) -> CodeType:
    return compile(f"({source.strip()})", "<exercise>", "eval", dont_inherit=True)


@lru_cache(maxsize=4096)
def repetition(clauses: Clauses) -> tuple[CodeType, tuple[str, ...]]:
    """Code that lists the values of the `for` names each time the `if`s hold, and those names."""
    tail = " ".join(
        f"for {code}" if word == "for" else f"if ({code})"
        for word, code in clauses
        if word in ("if", "for")
    )
    tree = ast.parse(f"[0 for _ in [0] {tail}]", mode="eval").body
    assert isinstance(tree, ast.ListComp)
    names = tuple(assigned(loop.target for loop in tree.generators[1:]))
    values = ", ".join(f"{name!r}: {name}" for name in names)
    return expression(f"[{{{values}}} for _ in [0] {tail}]"), names


def occurrences(clauses: Clauses, names: Names) -> list[Names]:
    """The further names of each occurrence of a part or an item: none, one or many."""
    found: list[Names] = eval(repetition(clauses)[0], names) if clauses else [{}]
    return found


class Watched(dict[str, Any]):
    """Names that note which of them a block sets."""

    def __init__(self, names: Names) -> None:
        super().__init__(names)
        self.written: Names = {}

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        self.written[name] = value
