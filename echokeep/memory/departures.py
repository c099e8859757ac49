"""Why entries left a file: git took them out of the checkout, or someone deleted them. docs/git.md has the rules."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from echokeep.base.git_history import Change, Move, Position, Repository
from echokeep.model.entries import Proposal

# Git writes a file and then its index, within about this long.
_INDEX_SECONDS = 0.25
# A reflog's times are whole seconds, and a large checkout takes a moment.
_REFLOG_SECONDS = 3


class Name(NamedTuple):
    """How an entry is known in any version of a file."""

    hash: str
    identity: int


class Leaver(NamedTuple):
    pk: int
    name: Name
    saved: bool  # by echokeep


class Versions:
    """The entries in each committed version of a file. A version is parsed once."""

    def __init__(self, repository: Repository, parse: Callable[[bytes], Iterable[Proposal]]) -> None:
        self.repository, self._parse = repository, parse
        self._names: dict[str, frozenset[Name]] = {"": frozenset()}

    def __getitem__(self, blob: str) -> frozenset[Name]:
        if blob not in self._names:
            proposals = self._parse(self.repository.read(blob))
            self._names[blob] = frozenset(Name(proposal.hash, proposal.identity) for proposal in proposals)
        return self._names[blob]


def deleted_by(changes: Iterable[Change], versions: Versions, names: Iterable[Name]) -> set[Name]:
    """The entries that these commits deleted from a file and did not put back.

    Dropping a file deletes none, unless it was one entry's own and the files beside it stayed.
    """
    # What each version of an entry is a version of.
    followed = {name: name for name in names}
    deleted: set[Name] = set()
    for change in changes:
        old, new = versions[change.old], versions[change.new]
        if not change.new and not (len(old) == 1 and versions.repository.leaves_folder(change)):
            continue
        added = new - old
        heirs = {part: name for name in added for part in name}
        deleted -= {followed[name] for name in added & followed.keys()}
        for name in (old - new) & followed.keys():
            if heir := heirs.get(name.identity) or heirs.get(name.hash):
                followed.setdefault(heir, followed[name])
            else:
                deleted.add(followed[name])
    return deleted


def branch_tip(position: Position) -> str:
    return f"refs/heads/{position.branch}" if position.branch else ""


class Departure:
    """One file that entries have left, and all that git did since it last held them, at `seen`."""

    def __init__(self, repository: Repository, path: Path, seen: Position, versions: Versions) -> None:
        self._repository, self._path, self._seen, self._versions = repository, path, seen, versions
        self._moves = repository.moves(seen)
        now = repository.position()
        self._branch = now.branch
        if now.commit != (self._moves[-1].new if self._moves else seen.commit):
            self._moves.append(Move("", now.commit, now.at, ""))  # there is no reflog
        self._commits = [seen.commit, *(move.new for move in self._moves)]
        stashes = repository.stashes(seen)
        blobs = repository.blobs([*self._commits, *stashes], path)
        self._blobs, self._stashed = blobs[: len(self._commits)], blobs[len(self._commits) :]
        self._gone = not os.path.lexists(path)

    def taken(self, leavers: Sequence[Leaver]) -> dict[int, Position]:
        """The entries to keep, each with the last commit that held it or stood under it."""
        groups: dict[int | None, list[Leaver]] = {}
        for leaver in leavers:
            steps = reversed(range(len(self._blobs)))
            last = next((step for step in steps if leaver.name in self._versions[self._blobs[step]]), None)
            groups.setdefault(last, []).append(leaver)
        kept: dict[int, Position] = {}
        for last, group in groups.items():
            by_git = self._took_uncommitted(group) if last is None else self._took_committed(group, last)
            found = [leaver for leaver in group if leaver in by_git or (leaver.saved and self._gone)]
            origin = self._seen if last is None else Position(self._commits[last], self._branch_at(last))
            tips = [*self._commits[(last or 0) + 1 :], branch_tip(origin)]
            changes = self._repository.changes(tips, [origin.commit], self._path) if found else ()
            deleted = deleted_by(changes, self._versions, (leaver.name for leaver in found))
            kept |= {leaver.pk: origin for leaver in found if leaver.name not in deleted}
        return kept

    def _branch_at(self, step: int) -> str:
        left = (move.left for move in self._moves[step:] if move.left is not None)
        switched = any(move.left is not None for move in self._moves)
        return next(left, self._branch if switched else self._seen.branch)

    def _took_committed(self, group: list[Leaver], last: int) -> set[Leaver]:
        if last == len(self._moves):
            # HEAD holds them still, so they were deleted from the working tree.
            return set(group) if self._gone and self._repository.is_sparse(self._path) else set()
        # A commit only records what a person did, but one that untracks a file leaves it in place.
        untracked = not self._blobs[last + 1] and any(move.command != "commit" for move in self._moves[last + 1 :])
        return set(group) if self._moves[last].command != "commit" or untracked else set()

    def _took_uncommitted(self, group: list[Leaver]) -> set[Leaver]:
        if self._was_overwritten():
            return set(group)
        return {leaver for leaver in group if any(leaver.name in self._versions[blob] for blob in self._stashed)}

    def _was_overwritten(self) -> bool:
        """Whether git threw the file's uncommitted changes away."""
        if self._gone:
            tracked = [step for step, blob in enumerate(self._blobs) if blob]
            if not tracked:
                return any(move.command == "reset" for move in self._moves)
            return tracked[-1] < len(self._moves) and self._moves[tracked[-1]].command != "commit"
        try:
            written, data = os.stat(self._path).st_mtime, self._path.read_bytes()
        except OSError:
            return False
        committed = self._repository.read(self._blobs[-1])
        if not self._blobs[-1] or committed.splitlines() != data.splitlines():
            # It was written again since, so only the reflog can tell.
            return any(move.command == "reset" and move.at < written - _REFLOG_SECONDS for move in self._moves)
        if any(move.command in ("reset", "checkout") and move.at <= written + _REFLOG_SECONDS for move in self._moves):
            return True
        # `git restore` leaves no trace but the index that it writes along with the file.
        return not self._moves and 0 <= self._repository.index_written() - written < _INDEX_SECONDS
