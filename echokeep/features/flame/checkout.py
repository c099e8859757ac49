"""The checkout that a report is about: which files and lines exist, and what the task changed."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path

from echokeep.base.errors import BadFile
from echokeep.base.files import read_bytes
from echokeep.base.git import git

_HUNK = re.compile(r"@@ -\S+ \+(\d+)")
_NO_PROJECT_CODE = ("--no-ext-diff", "--no-textconv", "--no-color", "--relative")


class Checkout:
    def __init__(self, root: Path, *, file_bytes: int, reports: Collection[Path] = (), since: str = "HEAD") -> None:
        self._root = Path(os.path.realpath(root))
        self._file_bytes = file_bytes
        self._reports = {Path(os.path.realpath(report)) for report in reports}
        self._since = since
        # A report cites the same few files again and again.
        self.is_foreign = cache(self._is_foreign)
        self.files = cache(self._files)
        self.length = cache(self._length)

    def _listed(self, *arguments: str) -> list[str]:
        return [os.fsdecode(name) for name in (git(self._root, *arguments) or b"").split(b"\0") if name]

    @cached_property
    def _untracked(self) -> set[str]:
        return set(self._listed("ls-files", "-z", "--others", "--exclude-standard"))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for file in (*self._listed("ls-files", "-z"), *sorted(self._untracked)):
            files[file.rpartition("/")[2]].append(file)
        return files

    def _is_foreign(self, name: str) -> bool:
        """Outside the checkout, or the report itself: neither is evidence, and neither is looked at."""
        path = Path(os.path.realpath(self._root / name))
        return not path.is_relative_to(self._root) or path in self._reports

    def _files(self, name: str) -> list[str]:
        """The files that a name may mean: the one at that path, else those whose path ends so."""
        if os.path.isfile(self._root / name):
            found = [os.path.relpath(os.path.realpath(self._root / name), self._root)]
        else:
            found = [file for file in self._by_name.get(name.rpartition("/")[2], ()) if file.endswith(f"/{name}")]
        return [file for file in found if not self.is_foreign(file) and os.path.isfile(self._root / file)]

    def _length(self, file: str) -> int:
        count, last = 0, b"\n"
        with suppress(PermissionError), open(self._root / file, "rb") as opened:
            for last in iter(partial(opened.read, 2**20), b""):
                count += last.count(b"\n")
        return count + (not last.endswith(b"\n"))

    def lines(self, file: str) -> dict[int, str]:
        try:
            data = read_bytes(self._root / file, limit=self._file_bytes) or b""
        except BadFile:
            return {}
        return dict(enumerate(data.decode(errors="replace").removesuffix("\n").split("\n"), 1)) if data else {}

    def changes(self, names: Iterable[str]) -> dict[str, dict[int, str]]:
        """The added lines of each changed file among `names`. Teammates share a checkout, so no others count."""
        changed = {*self._listed("diff", "-z", "--name-only", *_NO_PROJECT_CODE, self._since, "--"), *self._untracked}
        named = {file for name in set(names) for file in ([name] if name in changed else self.files(name))}
        return {file: self._added(file) for file in sorted(named & changed) if not self.is_foreign(file)}

    def _added(self, file: str) -> dict[int, str]:
        if file in self._untracked:
            return self.lines(file)
        patch = git(self._root, "--literal-pathspecs", "diff", "-U0", *_NO_PROJECT_CODE, self._since, "--", file)
        added: dict[int, str] = {}
        number = None
        for line in (patch or b"").decode(errors="replace").split("\n"):
            if hunk := _HUNK.match(line):
                number = int(hunk[1])
            elif number is not None and line[:1] in ("+", " "):
                if line[0] == "+":
                    added[number] = line[1:]
                number += 1
        return added
