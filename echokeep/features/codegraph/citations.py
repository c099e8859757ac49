"""Tying what an entry cites to the code that really exists. What could mean two things is tied to neither."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from posixpath import basename, dirname

from echokeep.features.codegraph import repository
from echokeep.features.codegraph.facts import last_part
from echokeep.features.codegraph.fingerprint import fingerprint
from echokeep.features.codegraph.mentions import Mentions, Place
from echokeep.features.codegraph.parser import Parser
from echokeep.features.codegraph.selection import language_of, skipped_by_name
from echokeep.features.codegraph.sources import is_blob
from echokeep.features.codegraph.sql.cited import Tie, TieKind
from echokeep.features.codegraph.versions import Version, Versions

# Memory files are not code, and change all day.
_NOT_CODE = (".rune/", ".claude/echoes/", ".beetl/")
# A name that more files than this declare says nothing without a path.
_COMMON_NAME = 20


def folders_of(paths: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    for path in paths:
        while (path := dirname(path)) and path not in folders:
            folders.add(path)
    return folders


class Anchors:
    """Ties entries to one checkout as it is on disk, since an agent writes of code before it is committed."""

    def __init__(self, checkout: Path, versions: Versions, parser: Parser, tree: Callable[[], dict[str, str]]) -> None:
        self._checkout, self._versions, self._parser, self._tree = checkout, versions, parser, tree
        self._defined: dict[str, tuple[str, str] | None] = {}

    @cached_property
    def _files(self) -> set[str]:
        return {path for path in repository.present(self._checkout) if not path.startswith(_NOT_CODE)}

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._files)

    @cached_property
    def _committed_folders(self) -> set[str]:
        return folders_of(self._tree())

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for path in self._files:
            named[basename(path)].append(path)
        return named

    @cached_property
    def _declaring(self) -> Callable[[str], list[str]]:
        self._parser.scan(sorted(path for path in self._files if language_of(path) and not skipped_by_name(path)))
        return self._parser.declaring

    def _file(self, written: str) -> str | None:
        if written not in self._files:
            named = self._by_name.get(basename(written), ()) if "." in written or "/" in written else ()
            ending = [path for path in named if path.endswith(f"/{written}")]
            if len(ending) != 1:
                return None
            written = ending[0]
        return written if os.path.lexists(self._checkout / written) else None

    def _tie(self, kind: TieKind, cited: str, path: str, symbol: str = "", text: str = "") -> Tie:
        version, blob = self._versions.on_disk(self._checkout, path), self._tree().get(path)
        committed = is_blob(version.blobs, blob) if version else blob is not None
        draft = None if committed else str(self._checkout)
        return Tie(cited, kind, path, symbol, fingerprint(text), blob, draft)

    def _symbols(self, version: Version, name: str) -> list[str]:
        """The symbols of a file that a name may mean. It may be written with its module in front."""
        modules = {*version.path.rpartition(".")[0].split("/"), "crate"}
        parts, names = name.split("."), {symbol.name for symbol in version.symbols}
        while True:
            name = ".".join(parts)
            found = [name] if name in names else [other for other in names if other.endswith(f".{name}")]
            if found or len(parts) == 1 or parts.pop(0) not in modules:
                return found

    def _named(self, path: str, name: str, *, code_shaped: bool) -> Tie | None:
        version = self._versions.on_disk(self._checkout, path)
        if not version or not version.holds_word(last_part(name)):
            return None
        if not version.is_parsed:
            return self._tie("word", name, path, last_part(name)) if code_shaped else None
        found = self._symbols(version, name)
        return self._tie("symbol", name, path, found[0], version.of(found[0]) or "") if len(found) == 1 else None

    def _anywhere(self, name: str) -> Tie | None:
        """A symbol cited without its file, if the project has just one of that name."""
        if name not in self._defined:
            paths = self._declaring(last_part(name))
            if len(paths) > _COMMON_NAME:
                paths = self._declaring(name.split(".")[-2]) if "." in name else paths
            versions = (self._versions.on_disk(self._checkout, path) for path in paths if len(paths) <= _COMMON_NAME)
            found = [(one.path, symbol) for one in versions if one for symbol in self._symbols(one, name)]
            self._defined[name] = found[0] if len(found) == 1 else None
        defined = self._defined[name]
        return self._named(defined[0], name, code_shaped=True) if defined else None

    def _lines(self, path: str, place: Place) -> Iterator[Tie]:
        version = self._versions.on_disk(self._checkout, path)
        if not version or not 0 < place.first <= min(place.last, len(version.lines)):
            return
        around = [s for s in version.symbols if s.line <= place.first and place.last <= s.end_line]
        inner = max(around, key=lambda symbol: symbol.line, default=None)
        symbol = inner.name if inner else ""
        cited = f"{place.path}:{place.first}" + f"-{place.last}" * (place.last > place.first)
        if inner and inner.line == place.first == place.last:
            yield self._tie("symbol", cited, path, symbol, version.of(symbol) or "")
        elif fingerprint(text := "\n".join(version.lines[place.first - 1 : place.last])):
            yield self._tie("lines", cited, path, symbol, text)
        elif inner:
            yield self._tie("symbol", cited, path, symbol, version.of(symbol) or "")

    def ties(self, cited: Mentions) -> list[Tie]:
        ties: list[Tie | None] = []
        files = {}
        for place in cited.places:
            written = place.path.removeprefix(f"{self._checkout}/")
            if path := self._file(written):
                files[place.path] = path
                ties += self._lines(path, place)
                ties.append(self._named(path, place.symbol, code_shaped=True) if place.symbol else None)
            elif "/" in written and (folder := written.rstrip("/")) in self._folders:
                draft = None if folder in self._committed_folders else str(self._checkout)
                ties.append(Tie(place.path, "folder", folder, "", b"", None, draft))
        for name, code_shaped in cited.names.items():
            if name not in files:
                found = (self._named(path, name, code_shaped=code_shaped) for path in dict.fromkeys(files.values()))
                near = sorted(filter(None, found), key=lambda tie: tie.kind != "symbol")
                ties.append(near[0] if near else self._anywhere(name) if code_shaped else None)
        # An entry about one part of a file does not depend on the rest of it.
        narrowed = {tie.path for tie in ties if tie}
        for written, path in files.items():
            version = self._versions.on_disk(self._checkout, path)
            ties.append(self._tie("file", written, path, text=version.text if version and path not in narrowed else ""))
        return list({tie.cited: tie for tie in ties if tie}.values())
