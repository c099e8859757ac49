"""The parser's process. It answers JSON lines, and ends when its input does."""

import json
import os
import re
import resource
import signal
import sys
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.features.codegraph.facts import Import
from echokeep.features.codegraph.languages import parse
from echokeep.features.codegraph.languages.walk import Walk
from echokeep.features.codegraph.layout import Layout
from echokeep.features.codegraph.manifests import Manifests
from echokeep.features.codegraph.selection import looks_generated
from echokeep.features.codegraph.sources import blob_ids, read_source

_SKIPPED = {"FILE_BINARY": "binary", "FILE_TOO_LARGE": "oversized"}
# Finds the files worth parsing for a name, without parsing them all.
_DECLARATION = re.compile(
    rb"\b(?:def|class|fn|func(?: \([^)\n]{0,200}\))?|function\*?|struct|enum|trait|type|interface|const|let|var"
    rb"|static|macro_rules!) (\w++)|^(\w++) ?[:=]|^[ \t]++(?:[a-z]++ ){0,3}(\w++)\([^\n]{0,200}\{$",
    re.MULTILINE,
)


class _Session:
    def __init__(self, root: Path, file_bytes: int, seconds: float) -> None:
        self._root, self._file_bytes, self._seconds = root, file_bytes, seconds
        self._manifests = Manifests(root)
        self._layout = Layout((), self._manifests)
        self._declared: defaultdict[bytes, list[str]] = defaultdict(list)

    def _parse(self, path: str, source: bytes) -> Walk:
        # The signal ends this process. It counts CPU time, so a busy machine does not set it off.
        signal.setitimer(signal.ITIMER_PROF, self._seconds)
        try:
            return parse(path, source)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def layout(self, paths: list[str]) -> object:
        self._layout = Layout(paths, self._manifests)
        return None

    def findings(self) -> object:
        return list(map(asdict, self._manifests.findings))

    def file(self, path: str, known: str | None) -> object:
        try:
            raw = read_source(self._root, path, limit=self._file_bytes)
        except BadFile as error:
            return {"skipped": _SKIPPED.get(error.code, "unreadable")}
        if raw is None:
            return {"skipped": "unreadable"}
        blobs = blob_ids(raw)
        if blobs == known:
            return {"blobs": blobs}
        source = raw.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if looks_generated(source):
            return {"skipped": "generated"}
        facts = self._parse(path, source).facts
        # The first of equal imports stands for them all.
        distinct = {imported[1:]: imported for imported in reversed(facts.imports)}
        facts.imports = [self._layout.resolve(path, imported) for imported in reversed(distinct.values())]
        return {"blobs": blobs, "facts": vars(facts)}

    def resolve(self, imports: list[tuple[str, str, str]]) -> object:
        return [self._layout.resolve(path, Import(0, module, name, ""))[-2:] for path, module, name in imports]

    def outline(self, path: str, text: str) -> object:
        walk = self._parse(path, text.encode())
        return walk.facts.symbols, walk.without_comments()

    def scan(self, paths: list[str]) -> object:
        for path in paths:
            try:
                source = read_source(self._root, path, limit=self._file_bytes) or b""
            except BadFile:
                continue
            for name in {b"".join(groups) for groups in _DECLARATION.findall(source.replace(b"\r", b""))}:
                self._declared[name].append(path)
        return None

    def declaring(self, name: str) -> object:
        return self._declared.get(name.encode(), [])


def main(root: str, file_bytes: str, seconds: str) -> None:
    os.nice(10)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    session = _Session(Path(root), int(file_bytes), float(seconds))
    print("null", flush=True)
    for line in sys.stdin.buffer:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(session, method)(*arguments)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
