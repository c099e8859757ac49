"""A file as it is in a checkout or was in a commit, and whether a tie still fits it."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

import structlog

from echokeep.base.errors import BadFile
from echokeep.features.codegraph import repository
from echokeep.features.codegraph.facts import Symbol
from echokeep.features.codegraph.fingerprint import likeness, remaining, remaining_together
from echokeep.features.codegraph.parser import Parser, ParserFailed
from echokeep.features.codegraph.selection import language_of
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.features.codegraph.sources import as_text, blob_ids, read_source
from echokeep.features.codegraph.sql.cited import Problem, Tie

log = structlog.get_logger()


class Version:
    def __init__(self, path: str, source: bytes, parser: Parser) -> None:
        self.path, self._parser = path, parser
        self.text, self.blobs = as_text(source), blob_ids(source)

    @cached_property
    def _outline(self) -> tuple[list[Symbol], str] | None:
        try:
            return self._parser.outline(self.path, self.text) if language_of(self.path) else None
        except ParserFailed:
            log.warning("stale.unparsed", path=self.path)
            return None

    @property
    def is_parsed(self) -> bool:
        return self._outline is not None

    @property
    def symbols(self) -> list[Symbol]:
        return self._outline[0] if self._outline else []

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _code_lines(self) -> list[str]:
        return self._outline[1].split("\n") if self._outline else self.lines

    def of(self, name: str, *, comments: bool = False) -> str | None:
        """The text of a symbol, with all its overloads."""
        lines = self.lines if comments else self._code_lines
        spans = [lines[symbol.line - 1 : symbol.end_line] for symbol in self.symbols if symbol.name == name]
        return "\n".join(line for span in spans for line in span) if spans else None

    def holds_word(self, word: str) -> bool:
        return word in self.text and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", self.text))

    def problem(self, tie: Tie, threshold: float) -> Problem | None:
        measure: Callable[[bytes, str], float] = remaining
        text: str | None = self.text
        if tie.kind == "word" or (tie.kind == "symbol" and not self.is_parsed):
            return None if self.holds_word(tie.symbol.rpartition(".")[2]) else "deleted"
        if tie.kind == "symbol":
            measure, text = likeness, self.of(tie.symbol)
        elif tie.kind == "lines":
            # Lines outlive the name of the function around them.
            measure, text = remaining_together, self.of(tie.symbol, comments=True) or self.text
        if text is None:
            return "deleted"
        return "changed" if tie.fingerprint and measure(tie.fingerprint, text) <= threshold else None


class Versions:
    """Each gives None for a file that is missing, binary or too large to compare."""

    def __init__(self, root: Path, settings: CodeSettings, parser: Parser) -> None:
        self._root, self._limit, self._parser = root, settings.file_bytes, parser
        self.on_disk = lru_cache(maxsize=16)(self._on_disk)
        self.in_git = lru_cache(maxsize=16)(self._in_git)

    def _on_disk(self, checkout: Path, path: str) -> Version | None:
        try:
            source = read_source(checkout, path, limit=self._limit)
        except BadFile:
            return None
        return None if source is None else Version(path, source, self._parser)

    def _in_git(self, name: str, path: str) -> Version | None:
        source = repository.blob(self._root, name, limit=self._limit)
        return None if source is None else Version(path, source, self._parser)
