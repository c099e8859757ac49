"""What a checkout's repository says about a report's claims."""

import os
from functools import cached_property
from pathlib import Path

from echokeep.base.git import git, git_line


class Repository:
    """Answers are remembered, so make one for each look."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def head(self) -> str | None:
        """None outside git, and before the first commit."""
        return git_line(self.root, "rev-parse", "--verify", "--quiet", "--short=12", "HEAD")

    def describe(self) -> str:
        if not self.head:
            return "no commit"
        branch = git_line(self.root, "symbolic-ref", "--quiet", "--short", "HEAD")
        return f"commit {self.head} on {branch}" if branch else f"commit {self.head}"

    def file_count(self) -> int:
        listing = git(self.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        if listing is not None:
            return listing.count(b"\0")
        return sum(len(names) for _, _, names in os.walk(self.root))

    def commits_since(self, commit: str) -> int | None:
        """None if the repository has no such commit."""
        count = git_line(self.root, "rev-list", "--count", f"{commit}^{{commit}}..HEAD", "--")
        return None if count is None else int(count)

    @cached_property
    def _blobs(self) -> dict[str, str]:
        rows = os.fsdecode(git(self.root, "ls-tree", "-r", "-z", "HEAD") or b"").split("\0")[:-1]
        return {path: about.split()[2] for about, _, path in (row.partition("\t") for row in rows)}

    @cached_property
    def _names(self) -> set[str]:
        """Reports also name a file without its folder, or in another letter case."""
        return {name.casefold() for path in self._blobs for name in (path, path.rpartition("/")[2])}

    def not_landed(self, paths: list[str], checkout: Path) -> list[str]:
        """The paths that HEAD lacks, or holds with other content than they have in `checkout`."""
        if not self.head:
            return [path for path in paths if not os.path.exists(self.root / path)]
        files = [
            path
            for path in paths
            if path in self._blobs and os.path.isfile(checkout / path) and not os.path.islink(checkout / path)
        ]
        # `git diff` would run the filters that the checkout configures.
        listing = "".join(f"{checkout / path}\n" for path in files)
        hashed = git(checkout, "hash-object", "--no-filters", "--stdin-paths", stdin=os.fsencode(listing)) or b""
        edited = {path for path, blob in zip(files, hashed.decode().split(), strict=False) if blob != self._blobs[path]}
        return [path for path in paths if path in edited or path.casefold() not in self._names]
