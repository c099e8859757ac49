"""Asking git about a checkout, without running anything that the checkout configures."""

import os
import subprocess
from pathlib import Path

_NO_PROJECT_CODE = ("-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null")


def git(root: Path, *arguments: str, stdin: bytes | None = None, timeout: float = 60) -> bytes | None:
    """A read-only git command's output; None if it fails or git is not installed."""
    # Inside a git hook these point at the caller's repository, not at `root`.
    inherited = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in inherited}
    # In a partial clone a read would fetch missing objects, through a command that the checkout names.
    environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0"}
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *_NO_PROJECT_CODE, "-C", root, *arguments],
            input=stdin or b"",
            capture_output=True,
            env=environment,
            timeout=timeout,
        )
    except FileNotFoundError:
        return None
    return done.stdout if done.returncode == 0 else None


def git_line(root: Path, *arguments: str) -> str | None:
    return (git(root, *arguments) or b"").decode(errors="replace").strip() or None


def user_name(root: Path) -> str | None:
    return git_line(root, "config", "user.name") or git_line(root, "config", "user.email")
