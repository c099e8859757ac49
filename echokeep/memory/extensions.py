"""Every point at which a source or a feature extends the core. The core imports none of them.

Each has an `extension.py` that names what it adds in `EXTENSION`; `echokeep.services.extensions` finds those.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from echokeep.store.db import Db
from echokeep.store.projects import Project
from echokeep.store.table_rules import Table
from echokeep.store.texts import Text

if TYPE_CHECKING:
    from echokeep.memory.context import Context
    from echokeep.memory.ingest import Ingested
    from echokeep.memory.source import Source


class Merging(NamedTuple):
    source_id: int
    source_path: Path
    target: Project
    apply: bool  # False in a dry run, which must write nothing


@dataclass(frozen=True)
class Extension:
    # The kinds of place that hold entries.
    sources: Sequence["Source"] = ()
    # Its tables, each with how it merges, exports and is erased.
    tables: Sequence[Table] = ()
    # A place was read, and its entries are written. In the same transaction.
    after_ingest: Sequence[Callable[["Context", Db, "Ingested"], None]] = ()
    # Text was erased from the store: take it out of copies elsewhere. False to be asked again later.
    on_erase: Sequence[Callable[["Context"], bool]] = ()
    # Given the files that hold a text which is being forgotten: other files that hold it too.
    other_copies: Sequence[Callable[[list[str], Text], list[str]]] = ()
    # One project is about to be merged into another. Raising refuses the merge.
    before_merge: Sequence[Callable[["Context", Db, Merging], None]] = ()
    # A project that has moved is being merged: the key of the target's entry for each of the source's with its text.
    on_move: Sequence[Callable[[Db, Merging, dict[int, int]], None]] = ()
    # Those of these entries that are about one of these files, which a search then favours.
    about_files: Sequence[Callable[[Db, list[int], list[str]], set[int]]] = ()

    @classmethod
    def joined(cls, extensions: Iterable["Extension"]) -> "Extension":
        each = list(extensions)
        return cls(**{point.name: [x for one in each for x in getattr(one, point.name)] for point in fields(cls)})

    @cached_property
    def shareable_kinds(self) -> list[str]:
        return [source.kind for source in self.sources if source.shareable]

    @cached_property
    def keeping_kinds(self) -> list[str]:
        return [source.kind for source in self.sources if source.keeping]

    @cached_property
    def injectable_kinds(self) -> list[str]:
        return [source.kind for source in self.sources if source.injectable]
