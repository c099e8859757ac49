"""The branch that a checkout is on. A hook asks, so this starts no git."""

from pathlib import Path

from echokeep.base.checkouts import pointer_line
from echokeep.model.propose import clean


def branch_of(checkout: Path) -> str | None:
    """None without git, and on a detached head."""
    linked = pointer_line(str(checkout / ".git")).removeprefix("gitdir: ")
    head = pointer_line(str(checkout / (linked or ".git") / "HEAD"))
    branch = head.partition("ref: refs/heads/")[2]
    # A repository in the reftable format has this stand-in there.
    return clean(branch) if branch not in ("", ".invalid") else None
