"""What git did to a working tree since it was last looked at, and what its files held on the way."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from echokeep.base.checkouts import git_folder, pointer_line, repository_root
from echokeep.base.git import git, git_line

_BUSY_SECONDS = 30
_SWITCH = re.compile(r"checkout: moving from (\S+) to ")


class Position(NamedTuple):
    """Where a working tree stood. It is read from git's own files, which starts no process."""

    commit: str = ""
    branch: str = ""  # empty on a detached HEAD
    stash: str = ""  # the newest one
    log_size: int = 0  # of HEAD's reflog
    at: int = 0


class Move(NamedTuple):
    """A line of a reflog."""

    old: str
    new: str
    at: int
    command: str  # such as commit, checkout, reset or pull
    left: str | None = None  # for a checkout, the branch that it left; empty for a detached HEAD


class Change(NamedTuple):
    """What a commit did to a file. A blob is empty where there is no file."""

    commit: str
    path: Path
    old: str
    new: str


def _real(object_id: str) -> str:
    return object_id if object_id.strip("0") else ""


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = git_folder(root)
        self._common = self.folder / pointer_line(f"{self.folder}/commondir")

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        root = repository_root(folder)
        return cls(root) if root else None

    def position(self) -> Position:
        head, size = pointer_line(f"{self.folder}/HEAD"), 0
        with suppress(OSError):
            size = os.stat(self.folder / "logs/HEAD").st_size
        if head == "ref: refs/heads/.invalid":  # the refs are in a reftable, which only git reads
            branch = git_line(self.root, "symbolic-ref", "--short", "HEAD") or ""
            commit = git_line(self.root, "rev-parse", "--verify", "HEAD") or ""
        elif head.startswith("ref: "):
            branch, commit = head.removeprefix("ref: refs/heads/"), self._resolve(head.removeprefix("ref: "))
        else:
            branch, commit = "", head
        return Position(commit, branch, pointer_line(f"{self._common}/refs/stash"), size, int(time.time()))

    def _resolve(self, ref: str) -> str:
        if loose := pointer_line(f"{self._common}/{ref}"):
            return loose
        try:
            packed = (self._common / "packed-refs").read_bytes()
        except OSError:
            return ""
        before, found, _ = packed.partition(b" %b\n" % os.fsencode(ref))
        return before[before.rfind(b"\n") + 1 :].decode(errors="replace") if found else ""

    def moves(self, since: Position) -> list[Move]:
        """Oldest first."""
        return [move for move in _reflog(self.folder / "logs/HEAD", since.log_size) if move.at >= since.at - 1]

    def stashes(self, since: Position) -> list[str]:
        """The commits that hold what was stashed since then: the tracked files, and the untracked ones."""
        made = [move.new for move in _reflog(self._common / "logs/refs/stash", 0) if move.at >= since.at - 1]
        newer = made[made.index(since.stash) + 1 :] if since.stash in made else made
        return [name for stash in newer for name in (stash, f"{stash}^3")]

    def is_busy(self) -> bool:
        """Whether a git command is at work. It changes files first, and moves HEAD last."""
        try:
            return abs(time.time() - os.stat(self.folder / "index.lock").st_mtime) < _BUSY_SECONDS
        except OSError:
            return False

    def index_written(self) -> float:
        try:
            return os.stat(self.folder / "index").st_mtime
        except OSError:
            return 0

    def is_sparse(self, path: Path) -> bool:
        """Whether a sparse checkout leaves this file out."""
        return (git(self.root, "--literal-pathspecs", "ls-files", "-t", "--", str(path)) or b"").startswith(b"S")

    def has_commit(self, commit: str) -> bool:
        return bool(commit) and git(self.root, "cat-file", "-e", "--end-of-options", commit) is not None

    def ignores(self, path: Path) -> bool:
        return git(self.root, "check-ignore", "-q", "--", str(path)) is not None

    def has_other_lines(self) -> bool:
        """Whether what is committed here may have to merge with other work: a branch, a stash or a remote."""
        refs = git(self.root, "for-each-ref", "--count=2", "--format=%(refname)", "refs/heads", "refs/stash")
        if refs is None:
            return False
        own = {os.fsencode(f"refs/heads/{self.position().branch}")}
        return bool(set(refs.split()) - own or git_line(self.root, "remote") or self._common != self.folder)

    def blobs(self, commits: Sequence[str], path: Path) -> list[str]:
        """The file's blob in each commit."""
        name = os.fsencode(path.relative_to(self.root))
        asked = b"".join(b"%b:%b\n" % (os.fsencode(commit or "0" * 40), name) for commit in commits)
        rows = (git(self.root, "cat-file", "--batch-check", stdin=asked) or b"").splitlines()
        found = [row.split()[0].decode() if row.split()[1:2] == [b"blob"] else "" for row in rows]
        return found if len(found) == len(commits) else [""] * len(commits)

    def read(self, blob: str) -> bytes:
        return git(self.root, "cat-file", "blob", blob) or b"" if blob else b""

    def changes(self, tips: Iterable[str], known: Iterable[str], under: Path) -> Iterator[Change]:
        """What the commits that lead to `tips`, and not to `known`, did to a file or folder. Oldest first."""
        ends = [*filter(None, tips), *(f"^{commit}" for commit in known if commit)]
        only = ("--", str(under))
        walk = ("rev-list", "--ignore-missing", "--full-history", "--topo-order", "--reverse", "--stdin")
        commits = git(self.root, "--literal-pathspecs", *walk, *only, stdin=os.fsencode("\n".join(ends) + "\n"))
        compare = ("diff-tree", "--stdin", "--root", "-m", "-r", "-z", "--no-renames")
        fields = (commits and git(self.root, "--literal-pathspecs", *compare, *only, stdin=commits)) or b""
        commit, parts = "", iter(map(os.fsdecode, fields.split(b"\0")))
        for part in parts:
            if part.startswith(":"):
                old, new = part.split()[2:4]
                yield Change(commit, self.root / next(parts, ""), _real(old), _real(new))
            else:
                commit = part

    def leaves_folder(self, change: Change) -> bool:
        """Whether the commit still has the file's folder. A merge does not count: the other side may have filled it."""
        folder = change.path.parent.relative_to(self.root)
        if git(self.root, "cat-file", "-e", f"{change.commit}:{folder}") is None:
            return False
        return git(self.root, "cat-file", "-e", f"{change.commit}^2") is None


def _reflog(file: Path, offset: int) -> Iterator[Move]:
    try:
        data = file.read_bytes()
    except OSError:
        return
    # `git gc` rewrites the log, after which an offset means nothing.
    for row in data[offset if data[offset - 1 : offset] == b"\n" else 0 :].splitlines():
        head, _, message = row.decode(errors="replace").partition("\t")
        words = head.split()
        if len(words) > 4 and words[-2].isdecimal():
            command, switch = message.partition(":")[0].partition(" ")[0], _SWITCH.match(message)
            left = switch[1].removeprefix(words[0]) if switch else None
            yield Move(_real(words[0]), _real(words[1]), int(words[-2]), command, left)
