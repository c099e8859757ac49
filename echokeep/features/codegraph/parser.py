"""Parsing happens in a child process: its memory goes when it ends, and its crash costs one file."""

import json
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from echokeep.base.children import start_module
from echokeep.base.errors import EchokeepError
from echokeep.base.findings import Finding
from echokeep.features.codegraph.facts import Facts, Symbol
from echokeep.features.codegraph.settings import CodeSettings


class ParserFailed(EchokeepError):
    """The process died on one request. The next request starts another."""


class Parsed(NamedTuple):
    blobs: str = ""
    facts: Facts | None = None  # None if the file is skipped, or its text is the one already known
    skipped: str | None = None


class Parser:
    """Starts its process at the first request."""

    def __init__(self, root: Path, settings: CodeSettings) -> None:
        self._root, self._settings = root, settings
        self._child: subprocess.Popen[bytes] | None = None
        # Requests that a new process has to be given again.
        self._setup: list[tuple[object, ...]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def _stop(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(BrokenPipeError), child:
                child.kill()
            child.wait()

    def _start(self) -> subprocess.Popen[bytes]:
        with tempfile.TemporaryFile() as errors:
            self._child = child = start_module(
                "echokeep.features.codegraph.process",
                self._root,
                self._settings.file_bytes,
                self._settings.parse_seconds,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )
            assert child.stdout
            if not child.stdout.readline():
                self._stop()
                errors.seek(0)
                cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise EchokeepError(
                    "PARSER_UNAVAILABLE", f"the parser did not start: {cause}", fix="Reinstall echokeep."
                )
        for request in self._setup:
            self._ask(*request)
        return child

    def _ask(self, *request: object, about: str = "") -> Any:
        child = self._child or self._start()
        assert child.stdin and child.stdout
        with suppress(BrokenPipeError):
            child.stdin.write(json.dumps(request).encode() + b"\n")
            child.stdin.flush()
        if (line := child.stdout.readline()).endswith(b"\n"):
            return json.loads(line)
        self._stop()
        raise failure(self._root / about)

    def _prepare(self, *request: object) -> None:
        self._setup.append(request)
        if self._child:
            self._ask(*request)

    def use_layout(self, paths: list[str]) -> None:
        """The files among which imports are resolved."""
        self._prepare("layout", paths)

    def file(self, path: str, *, known: str | None) -> Parsed:
        try:
            answer = self._ask("file", path, known, about=path)
        except ParserFailed:
            return Parsed(skipped="failed")
        facts = Facts.from_json(answer["facts"]) if "facts" in answer else None
        return Parsed(answer.get("blobs", ""), facts, answer.get("skipped"))

    def resolve(self, imports: list[tuple[str, str, str]]) -> list[tuple[str | None, str]]:
        """The target and member for each (path, module, name)."""
        return [(target, member) for target, member in self._ask("resolve", imports)]

    def findings(self) -> list[Finding]:
        return [Finding(**finding) for finding in self._ask("findings")]

    def outline(self, path: str, text: str) -> tuple[list[Symbol], str]:
        """The symbols in a text, and the text with its comments blanked."""
        symbols, code = self._ask("outline", path, text, about=path)
        return list(map(Symbol._make, symbols)), code

    def scan(self, paths: list[str]) -> None:
        """The files that `declaring` looks through."""
        self._prepare("scan", paths)

    def declaring(self, name: str) -> list[str]:
        """The files that seem to declare a name."""
        return list(self._ask("declaring", name))


def failure(path: Path) -> ParserFailed:
    return ParserFailed(
        "PARSER_FAILED",
        "the parser crashed or ran out of time on this file",
        fix="Mark it `linguist-generated` in .gitattributes, or raise `code.parse_seconds` in config.toml.",
        path=path,
    )
