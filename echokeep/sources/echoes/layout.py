"""Where Rune keeps echoes, their signals and their locks."""

import re
from pathlib import Path

from echokeep.base.home import Home

ROLE = re.compile(r"[A-Za-z0-9_-]+")
ECHO_FOLDERS = (".rune/echoes", ".claude/echoes")
# Relative to a checkout, and to the Claude config folder.
PROJECT_FILES = tuple(
    f"{folder}/{pattern}" for folder in ECHO_FOLDERS for pattern in ("*/MEMORY.md", "*/archive/MEMORY-*.md")
)
GLOBAL_FILES = tuple(
    f"echoes/global/{pattern}" for pattern in ("MEMORY.md", "archive/MEMORY-*.md", "doc-packs/*/MEMORY.md")
)
PROJECT_SIGNAL = "tmp/.rune-signals/.echo-dirty"
GLOBAL_SIGNAL = "echoes/global/.global-echo-dirty"


def is_archive(path: Path) -> bool:
    return path.name.lower() != "memory.md"


def role_folder(path: Path) -> Path:
    return path.parents[1] if is_archive(path) else path.parent


def is_doc_pack(path: Path, home: Home) -> bool:
    return path.parents[1] == home.global_echoes / "doc-packs"


def role_file(checkout: Path, role: str) -> Path:
    return checkout / ECHO_FOLDERS[0] / role / "MEMORY.md"


def role_lock(checkout: Path, role: str) -> Path:
    return checkout / "tmp" / f".rune-echo-lock-{role}"
