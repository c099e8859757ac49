"""Parsing the next files on another core while the last ones are being stored.

It is a process and no thread, which would keep the interpreter from the daemon's other threads.
"""

import dataclasses
import gc
import marshal
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from hashlib import sha256
from operator import attrgetter
from pathlib import Path
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryFile

from echokeep.base.children import start_module
from echokeep.base.errors import BadFile
from echokeep.base.files import read_bytes
from echokeep.model.entries import Draft, Proposal
from echokeep.sources.echoes.parsing import Parsed, Terms, parse

# Parsing this much takes longer than starting the process.
_WORTHWHILE_BYTES = 2**19
_LIFE_SECONDS = 60


class _Parser:
    """One child process, and what it made of its files."""

    def __init__(self, files: dict[str, Terms], limit: int) -> None:
        self.files = files
        self._answers: dict[str, tuple[str, bytes]] | None = None
        # A file, since a pipe would hold the daemon up until the child has started.
        with TemporaryFile() as names:
            marshal.dump({path: tuple(terms) for path, terms in files.items()}, names)
            names.seek(0)
            self._child = start_module(__name__, limit, stdin=names, stdout=PIPE, stderr=DEVNULL)

    def take(self, path: str, data: bytes) -> Parsed | None:
        if self._answers is None:
            output = self._child.communicate()[0]
            self._answers = {} if self._child.returncode else marshal.loads(output)
        digest, answer = self._answers.pop(path, ("", b""))
        if digest != sha256(data).hexdigest():
            return None
        rows, private, from_line, bookmark = pickle.loads(answer)
        # In place, so that each row's memory serves the next proposal.
        for index, (fields, keys) in enumerate(rows):
            rows[index] = Proposal(Draft(*fields), *keys)
        return Parsed(rows, private, from_line, bookmark)

    def end(self) -> None:
        if self._answers is None:
            self._answers = {}
            self._child.kill()
            self._child.communicate()


class ReadAhead:
    """Only ever a short cut: whenever it has no answer, the caller parses the file itself."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._parsers: list[_Parser] = []  # for the files being read now, and for the next

    def start(self, files: dict[str, Terms], *, limit: int) -> None:
        with self._lock, suppress(OSError):
            files = {path: terms for path, terms in files.items() if not self._parser_of(path)}
            if sum(map(os.path.getsize, files)) >= _WORTHWHILE_BYTES:
                while len(self._parsers) > 1:
                    self._parsers.pop(0).end()
                self._parsers.append(_Parser(files, limit))

    def _parser_of(self, path: str) -> _Parser | None:
        return next((parser for parser in self._parsers.copy() if path in parser.files), None)

    def take(self, path: str, data: bytes, terms: Terms) -> Parsed | None:
        """The whole file parsed, if that is what a process did with exactly these bytes and terms."""
        # Any other file must not wait for the lock, which is held while the process works.
        if not self._parser_of(path):
            return None
        with self._lock:
            if not (parser := self._parser_of(path)):
                return None
            parsed = parser.take(path, data) if parser.files.pop(path) == terms else None
            if not parser.files:
                self._parsers.remove(parser)
                parser.end()
            return parsed

    def drop(self) -> None:
        with self._lock:
            while self._parsers:
                self._parsers.pop().end()


def main(limit: str) -> None:
    signal.alarm(_LIFE_SECONDS)  # nobody may come for the answer
    gc.disable()  # it makes many objects and no cycles
    # Plain tuples load faster than objects.
    fields = attrgetter(*(field.name for field in dataclasses.fields(Draft)))
    answers = {}
    for path, terms in marshal.load(sys.stdin.buffer).items():
        with suppress(BadFile):
            parsed = parse(read_bytes(Path(path), limit=int(limit)) or b"", Terms(*terms), None)
            rows = [(fields(each.draft), each[1:]) for each in parsed.proposals]
            answers[path] = (parsed.bookmark.sha256, pickle.dumps([rows, *parsed[1:]]))
    sys.stdout.buffer.write(marshal.dumps(answers))
    sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
