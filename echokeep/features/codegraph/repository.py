"""What git knows of a checkout.

Only commands that read objects and the index are used. `status`, `diff` and `log` would run the filters,
converters and signature programs that a repository configures. Paths are relative to the checkout.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from echokeep.base.checkouts import pointer_line
from echokeep.base.errors import EchokeepError
from echokeep.base.files import stamp
from echokeep.base.git import git, git_line

_DIFF = ("diff-tree", "-r", "-z", "--relative", "--no-ext-diff", "--no-textconv", "--no-commit-id")
_LINGUIST = ("linguist-generated", "linguist-vendored")


def _fields(output: bytes | None) -> list[str]:
    # A name that is not UTF-8 keeps a replacement character, and so is a file that cannot be read.
    return (output or b"").decode(errors="replace").split("\0")[:-1]


def _required(root: Path, *arguments: str) -> list[str]:
    output = git(root, *arguments)
    if output is None:
        raise EchokeepError(
            "GIT_UNAVAILABLE",
            "git cannot list the files here",
            fix="Install git, and check that `git ls-files` works in this folder; `git init` makes it a repository.",
            path=root,
        )
    return _fields(output)


def head_stamp(root: Path | str) -> str | None:
    """A value that changes whenever HEAD moves, found without starting git. None outside a repository."""
    # Plain strings and descriptors: an idle daemon does this for every project.
    folder = str(root)
    while not os.access(own := f"{folder}/.git", os.F_OK):
        if folder == (folder := os.path.dirname(folder)):
            return None
    shared = own
    if not (pointer := pointer_line(f"{own}/HEAD")):
        own = os.path.join(folder, pointer_line(own).removeprefix("gitdir: "))
        shared, pointer = os.path.join(own, pointer_line(f"{own}/commondir")), pointer_line(f"{own}/HEAD")
    branch = pointer_line(f"{shared}/{pointer.removeprefix('ref: ')}")
    return f"{pointer} {branch or (stamp(f'{shared}/packed-refs'), stamp(f'{shared}/reftable/tables.list'))}"


def head(root: Path) -> str | None:
    """None before the first commit."""
    return git_line(root, "rev-parse", "--verify", "-q", "HEAD^{commit}")


def tracked(root: Path) -> list[str]:
    """The regular files in the index: no links, no submodules."""
    records = _required(root, "ls-files", "-z", "--stage")
    return list(dict.fromkeys(record.partition("\t")[2] for record in records if record.startswith("100")))


def present(root: Path) -> list[str]:
    """Tracked files, and new ones that are not ignored."""
    return _required(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")


def tree(root: Path, commit: str | None) -> dict[str, str]:
    """The blob of each regular file in a commit."""
    records = (record.partition("\t") for record in (_required(root, "ls-tree", "-r", "-z", commit) if commit else ()))
    return {path: about.rpartition(" ")[2] for about, _, path in records if about.startswith("100")}


def marked(root: Path, paths: list[str]) -> dict[str, str | None]:
    """What .gitattributes says of these files: `generated`, `vendored`, or None for expressly neither."""
    fields = _fields(git(root, "check-attr", "-z", "--stdin", *_LINGUIST, stdin="\0".join([*paths, ""]).encode()))
    marks: dict[str, str | None] = {}
    for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        if value in ("set", "true"):
            marks[path] = name.removeprefix("linguist-")
        elif value != "unspecified":
            marks.setdefault(path, None)
    return marks


def blob(root: Path, name: str, *, limit: int) -> bytes | None:
    """A text file's bytes, by blob id or as `COMMIT:./PATH`. None if it is missing, binary or too large."""
    size = git_line(root, "cat-file", "-s", name)
    data = git(root, "cat-file", "blob", name) if size and int(size) <= limit else None
    return None if data is None or b"\0" in data else data


def changes(root: Path, old: str, new: str) -> tuple[dict[str, str], list[str]]:
    """Renames, old path to new, and every path that is new or changed. Both are empty if `old` is gone."""
    fields = iter(_fields(git(root, *_DIFF, "--name-status", "-M", old, new)))
    renames, touched = {}, []
    for status in fields:
        path = next(fields)
        if status.startswith("R"):
            renames[path] = path = next(fields)
        if status != "D":
            touched.append(path)
    return renames, touched


def holding(root: Path, commit: str, word: str, paths: list[str]) -> set[str]:
    """Which of a commit's files hold a word. With many paths the whole commit is searched."""
    search = ("grep", "-lzwF", "--no-textconv", "--no-color", "--no-full-name", "--no-recurse-submodules")
    found = git(root, "--literal-pathspecs", *search, "-e", word, commit, "--", *(paths if len(paths) < 500 else ()))
    return {name.removeprefix(f"{commit}:") for name in _fields(found)}


def commits_touching(root: Path, old: str | None, new: str, paths: list[str]) -> list[str]:
    """Oldest first."""
    span = f"{old}..{new}" if old else new
    listed = git(root, "--literal-pathspecs", "rev-list", "--reverse", "--topo-order", span, "--", *paths)
    return (listed or b"").decode().split()


def churn(root: Path, commit: str, *, commits: int) -> Counter[str]:
    """How many of the latest commits changed each file. Adding one is no change."""
    listed = git(root, "rev-list", "--no-merges", f"--max-count={commits}", commit, "--")
    return Counter(
        _fields(git(root, *_DIFF, "--stdin", "--name-only", "--no-renames", "--diff-filter=M", stdin=listed))
    )


def lines_holding(root: Path, words: Iterable[str], pathspecs: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The path and text of each line with one of these words, in the files on disk that git does not ignore."""
    search = ("grep", "-zwFI", "--untracked", "--no-textconv", "--no-color", "--no-full-name", "--no-line-number")
    found = git(root, *search, "--no-column", "-f", "-", "--", *pathspecs, stdin="\n".join(words).encode())
    for record in (found or b"").decode(errors="replace").split("\n")[:-1]:
        path, _, line = record.partition("\0")
        yield path, line


def ignored(root: Path, paths: list[str]) -> set[str]:
    return set(_fields(git(root, "check-ignore", "-z", "--stdin", stdin="\0".join([*paths, ""]).encode())))
