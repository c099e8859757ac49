"""Claude Code's setting `autoMemoryDirectory`, which moves its memory folder."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any

from echokeep.base.errors import BadFile
from echokeep.base.files import read_text, stamp
from echokeep.base.git import git
from echokeep.base.home import Home

# The first that has the setting counts.
FILES = ("settings.local.json", "settings.json")
_LIMIT = 2**26


def _value(path: Path, *keys: str) -> Any:
    try:
        value = json.loads(read_text(path, limit=_LIMIT) or "{}")
    except (BadFile, ValueError, RecursionError):
        return None  # Claude Code reports its own broken settings
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


@lru_cache(maxsize=1024)
def _written(file: str, _stamp: str) -> str:
    value = _value(Path(file), "autoMemoryDirectory")
    return value.strip() if isinstance(value, str) and value.isprintable() else ""


def written(file: str) -> str:
    """The setting as it stands in a settings file; empty if it does not."""
    return _written(file, seen) if (seen := stamp(file)) else ""


def _folder(value: str, base: Path) -> Path | None:
    """None for a folder that holds far more than memory."""
    folder = Path(os.path.realpath(base / os.path.expanduser(value)))
    return None if base.is_relative_to(folder) or Path.home().resolve().is_relative_to(folder) else folder


def of_user(home: Home) -> Path | None:
    value = written(f"{home.claude_dir}/settings.json")
    return _folder(value, home.claude_dir) if value.startswith(("/", "~")) else None


def of_project(home: Home, root: Path) -> Path | None:
    """A cloned repository cannot point at the user's other folders until Claude Code trusts it."""
    for name in FILES:
        if value := written(file := f"{root}/.claude/{name}"):
            folder = _folder(value, root)
            if folder and folder != of_user(home) and (folder.is_relative_to(root) or _is_trusted(home, root, file)):
                return folder
    return None


def refused(home: Home, root: Path) -> str | None:
    """The project's settings file whose folder is not read, if there is one."""
    file = next((file for name in FILES if written(file := f"{root}/.claude/{name}")), None)
    is_users = file and of_user(home) and _folder(written(file), root) == of_user(home)
    return None if not file or is_users or of_project(home, root) else file


def _is_trusted(home: Home, root: Path, file: str) -> bool:
    states = (home.claude_dir / ".claude.json", Path.home() / ".claude.json")
    return not _is_tracked(root, file, stamp(file)) or any(
        _value(state, "projects", str(root), "hasTrustDialogAccepted") is True for state in states
    )


@lru_cache(maxsize=1024)
def _is_tracked(root: Path, file: str, _stamp: str | None) -> bool:
    return bool(git(root, "--literal-pathspecs", "ls-files", "--", file))
