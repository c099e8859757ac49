"""Parsing the next large file on another core while the last one is being stored.

It is a process and no thread, since the memory of two parsed files at once would stay with the daemon for good.
"""

import dataclasses
import os
import pickle
import signal
import sys
from collections import deque
from contextlib import suppress
from hashlib import sha256
from operator import attrgetter
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from echokeep.base.children import start_module
from echokeep.base.files import read_bytes
from echokeep.model.entries import Draft, Proposal
from echokeep.sources.echoes.parsing import Parsed, Terms, parse

# Storing this many takes longer than starting the process, and parsing this much does too.
WORTHWHILE_ENTRIES = 2000
_WORTHWHILE_BYTES = 2**19
_LIFE_SECONDS = 60


class ReadAhead:
    """Only ever a short cut: whenever it has no answer, the caller parses the file itself."""

    def __init__(self) -> None:
        # One at most; a deque hands it to exactly one thread.
        self._running: deque[tuple[Popen[bytes], int, Terms]] = deque()

    def start(self, path: Path, terms: Terms, *, limit: int) -> None:
        self.drop()
        with suppress(OSError):
            if (size := path.stat().st_size) >= _WORTHWHILE_BYTES:
                arguments = (path, limit, terms.role, "1" * terms.doc_pack, terms.entry_bytes)
                child = start_module(__name__, *arguments, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL)
                self._running.append((child, size, terms))

    def take(self, data: bytes, terms: Terms) -> Parsed | None:
        """The whole file parsed, if that is what the process did with exactly these bytes and terms."""
        try:
            if self._running[0][1:] != (len(data), terms):
                return None
            child, _, its_terms = self._running.pop()
        except IndexError:
            return None
        answer = child.communicate()[0]
        # The terms again: another thread may have started another file in between.
        if child.returncode or its_terms != terms:
            return None
        rows, private, from_line, bookmark = pickle.loads(answer)
        if bookmark.sha256 != sha256(data).hexdigest():
            return None
        # In place, so that each row's memory serves the next proposal.
        for index, (fields, keys) in enumerate(rows):
            rows[index] = Proposal(Draft(*fields), *keys)
        return Parsed(rows, private, from_line, bookmark)

    def drop(self) -> None:
        with suppress(IndexError):
            child = self._running.pop()[0]
            child.kill()
            child.communicate()


def main(path: str, limit: str, role: str, doc_pack: str, entry_bytes: str) -> None:
    signal.alarm(_LIFE_SECONDS)  # nobody may come for the answer
    data = read_bytes(Path(path), limit=int(limit)) or b""
    proposals, *rest = parse(data, Terms(role, bool(doc_pack), int(entry_bytes)), None)
    # Plain tuples load faster than objects.
    fields = attrgetter(*(field.name for field in dataclasses.fields(Draft)))
    sys.stdout.buffer.write(pickle.dumps([[(fields(each.draft), each[1:]) for each in proposals], *rest]))
    sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
