"""What became of tied code between two commits."""

import os
from bisect import bisect_left
from collections import Counter
from functools import cache, cached_property
from pathlib import Path

from echokeep.features.codegraph import repository
from echokeep.features.codegraph.citations import folders_of
from echokeep.features.codegraph.facts import last_part
from echokeep.features.codegraph.selection import is_program, language_of
from echokeep.features.codegraph.sql.cited import Problem, Tie
from echokeep.features.codegraph.versions import Versions

# Before the blob of a deleted file, by which it is known again wherever it comes back.
_GONE = "-"


def _last_blob(tie: Tie) -> str:
    return (tie.blob or "").removeprefix(_GONE)


def _only_has_to_exist(tie: Tie) -> bool:
    return tie.kind == "folder" or (tie.kind == "file" and not (tie.fingerprint and is_program(tie.path)))


class Drift:
    def __init__(
        self, root: Path, old: str | None, new: str, tree: dict[str, str], versions: Versions, threshold: float
    ) -> None:
        self._root, self._old, self._new, self._tree = root, old, new, tree
        self._versions, self._threshold = versions, threshold
        self._holding = cache(self._changed_files_holding)
        self._commits: dict[tuple[str, str], list[str]] = {}

    @cached_property
    def _changes(self) -> tuple[dict[str, str], list[str]]:
        return repository.changes(self._root, self._old, self._new) if self._old else ({}, list(self._tree))

    @cached_property
    def _arrived(self) -> dict[str, str]:
        """The path of each blob that is new or changed."""
        return {self._tree[path]: path for path in self._changes[1] if path in self._tree}

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._tree)

    def follow(self, tie: Tie) -> Tie:
        """The tie as it stands at the new commit."""
        settled = tie.blob is not None and self._tree.get(tie.path) == tie.blob and not tie.draft
        if tie.problem == "changed" and _only_has_to_exist(tie):
            settled = False
        if settled and not tie.problem:
            return tie
        moved = tie._replace(path=self._folder_now(tie) if tie.kind == "folder" else self._file_now(tie))
        problem = tie.problem if settled else self._problem(moved)
        if problem and (elsewhere := self._elsewhere(tie, problem)):
            moved, problem = elsewhere, None
        moved = moved._replace(blob=self._tree.get(moved.path) or _GONE + _last_blob(tie))
        if not problem:
            return moved._replace(draft=None, problem=None, reason=None)
        if tie.draft and self._fits_draft(tie, Path(tie.draft)):
            return tie._replace(problem=None, reason=None)
        return moved._replace(
            problem=problem, reason=tie.reason if problem == tie.problem else self._why(tie, moved, problem)
        )

    def _file_now(self, tie: Tie) -> str:
        if tie.path in self._tree:
            return tie.path
        return self._changes[0].get(tie.path) or self._arrived.get(_last_blob(tie)) or tie.path

    def _folder_now(self, tie: Tie) -> str:
        if tie.path in self._folders:
            return tie.path
        inside = (
            (old[len(tie.path) :], new) for old, new in self._changes[0].items() if old.startswith(f"{tie.path}/")
        )
        homes = Counter(new.removesuffix(rest) for rest, new in inside if new.endswith(rest))
        return homes.most_common(1)[0][0] if homes else tie.path

    def _problem(self, tie: Tie) -> Problem | None:
        if tie.path not in (self._folders if tie.kind == "folder" else self._tree):
            return "deleted"
        if _only_has_to_exist(tie):
            return None
        version = self._versions.in_git(self._tree[tie.path], tie.path)
        return version.problem(tie, self._threshold) if version else None

    def _elsewhere(self, tie: Tie, problem: Problem) -> Tie | None:
        """The same symbol, if it has moved to another file."""
        if not tie.symbol or tie.kind == "word" or (tie.kind == "symbol" and problem != "deleted"):
            return None
        for path in self._holding(last_part(tie.symbol)):
            version = self._versions.in_git(self._tree[path], path)
            if not version or not version.of(tie.symbol) or version.problem(tie, self._threshold):
                continue
            # A look-alike that was there before is not the code that moved.
            before = self._versions.in_git(f"{self._old}:./{path}", path) if self._old else None
            if not before or not before.of(tie.symbol):
                return tie._replace(path=path)
        return None

    def _changed_files_holding(self, word: str) -> list[str]:
        changed = [path for path in self._changes[1] if language_of(path) and path in self._tree]
        holding = repository.holding(self._root, self._new, word, changed) if changed else ()
        return [path for path in changed if path in holding]

    def _fits_draft(self, tie: Tie, checkout: Path) -> bool:
        """Whether the code still waits, uncommitted or on a worktree's branch, where the entry's author saw it."""
        version = self._versions.on_disk(checkout, tie.path)
        return not version.problem(tie, self._threshold) if version else os.path.lexists(checkout / tie.path)

    def _why(self, tie: Tie, moved: Tie, problem: Problem) -> str:
        culprit = self._culprit(tie, moved)
        when = f"in commit {culprit[:12]}" if culprit else f"as of commit {self._new[:12]}"
        if tie.kind == "lines":
            gone = moved.path not in self._tree
            return f"{tie.cited} was {'deleted' if gone else 'changed or deleted'} {when}"
        what = f"`{tie.symbol}` in {moved.path}" if tie.symbol else moved.path
        return f"{what} was {'deleted' if problem == 'deleted' else 'substantially changed'} {when}"

    def _culprit(self, tie: Tie, moved: Tie) -> str | None:
        """The commit from which on the tie no longer fits. None after a switch to an older one, say."""
        paths = (moved.path, tie.path)
        if paths not in self._commits:
            self._commits[paths] = repository.commits_touching(self._root, self._old, self._new, list(paths))

        def is_broken(commit: str) -> bool:
            versions = (self._versions.in_git(f"{commit}:./{path}", path) for path in dict.fromkeys(paths))
            return all(not version or version.problem(tie, self._threshold) for version in versions)

        commits = self._commits[paths]
        if not commits:
            return None
        if _only_has_to_exist(tie):
            return commits[-1]
        return commits[bisect_left(commits, True, hi=len(commits) - 1, key=is_broken)]
