"""Where Rune keeps echoes, their signals and their locks."""

import os
import re
from hashlib import sha256
from pathlib import Path

from echokeep.base.home import Home

ROLE = re.compile(r"[A-Za-z0-9_-]+")
ECHO_FOLDERS = (".rune/echoes", ".claude/echoes")
# Relative to a checkout, and to the Claude config folder.
_ROLE_FILES = ("*/MEMORY.md", "*/entry-*.md", "*/archive/MEMORY-*.md")
PROJECT_FILES = tuple(f"{folder}/{pattern}" for folder in ECHO_FOLDERS for pattern in _ROLE_FILES)
# Relative to a project's personal folder.
PERSONAL_FILES = _ROLE_FILES[:2]
GLOBAL_FILES = tuple(
    f"echoes/global/{pattern}"
    for pattern in ("MEMORY.md", "entry-*.md", "archive/MEMORY-*.md", "doc-packs/*/MEMORY.md")
)
PROJECT_SIGNAL = "tmp/.rune-signals/.echo-dirty"
GLOBAL_SIGNAL = "echoes/global/.global-echo-dirty"


def is_archive(path: Path) -> bool:
    return not is_role_file(path) and not path.name.lower().startswith("entry-")


def is_role_file(path: Path) -> bool:
    return path.name.lower() == "memory.md"


def role_folder(path: Path) -> Path:
    return path.parents[1] if is_archive(path) else path.parent


def is_doc_pack(path: Path, home: Home) -> bool:
    return path.parents[1] == home.global_echoes / "doc-packs"


def role_file(checkout: Path, role: str) -> Path:
    return checkout / ECHO_FOLDERS[0] / role / "MEMORY.md"


def entry_file(folder: Path, day: str, text: str) -> Path:
    """A new file for one entry. The same entry saved on two branches gets the same name, and so merges into one."""
    digest = sha256(text.encode())
    while os.path.lexists(path := folder / f"entry-{day}-{digest.hexdigest()[:10]}.md"):
        digest.update(b"+")
    return path


def personal_folder(home: Home, project: Path) -> Path:
    """The echoes of a project that stay out of its repository."""
    name = "-".join(ROLE.findall(project.name))[:60] or "project"
    return home.claude_dir / "echoes" / "personal" / f"{name}-{sha256(os.fsencode(project)).hexdigest()[:8]}"


def shows_rune(checkout: Path) -> bool:
    """Whether Rune has left its signals, its settings or its search index here."""
    traces = (os.path.dirname(PROJECT_SIGNAL), ".rune/talisman.yml", *(f"{f}/.search-index.db" for f in ECHO_FOLDERS))
    return any(os.path.lexists(checkout / trace) for trace in traces)


def role_lock(checkout: Path, role: str) -> Path:
    return checkout / "tmp" / f".rune-echo-lock-{role}"
