"""From source text to facts, one module a language. Only the parser's process imports this."""

import importlib
from functools import cache

from tree_sitter import Language, Parser

from echokeep.features.codegraph.languages import go, javascript, python, rust
from echokeep.features.codegraph.languages.walk import Walk
from echokeep.features.codegraph.selection import language_of

_HANDLERS = {
    "python": python.HANDLERS,
    "javascript": javascript.HANDLERS,
    "typescript": javascript.HANDLERS,
    "go": go.HANDLERS,
    "rust": rust.HANDLERS,
}


@cache
def _parser(language: str, *, tsx: bool) -> Parser:
    grammar = importlib.import_module(f"tree_sitter_{language}")
    name = "language_tsx" if tsx else "language_typescript" if language == "typescript" else "language"
    return Parser(Language(getattr(grammar, name)()))


def parse(path: str, source: bytes) -> Walk:
    """A file with syntax errors yields what can be read of it."""
    language = language_of(path)
    assert language is not None
    walk = Walk(source)
    walk.run(_parser(language, tsx=path.endswith(".tsx")).parse(source).root_node, _HANDLERS[language])
    return walk
