"""What a repository once had. A rule that names something which was never there is most often giving an example."""

import glob
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from echokeep.base.git import git

PROSE = tuple(f":(exclude,icase)*.{ending}" for ending in ("md", "mdc", "mdx", "rst", "txt", "cursorrules"))
_DIFF = ("diff-tree", "--stdin", "-r", "--relative", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-color")
_DECLARATION = re.compile(
    r"(?:(?:export|default|pub(?:\(\w++\))?|public|private|protected|static|async|abstract|final|data|open) )*+"
    r"(?:(?:def|class|func|fun|fn|function\*?|type|interface|struct|enum|trait|module|const) ++"
    r"(?:\([^()]*+\) *+|self\.)?(?P<declared>\w++)(?!.*\brequire\()"
    r"|(?P<constant>[A-Z][A-Z0-9_]++)(?::[^=]++)? *+=(?!=)"
    r"|(?:[\w<>\[\],*&?]++ )?(?P<method>\w++)\([^()]*+\)[^;()=]*\{$)"
)


def _asked(root: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """A history that is too large to search gives no evidence."""
    with suppress(subprocess.TimeoutExpired):
        return git(root, "-c", "core.quotePath=false", *arguments, stdin=stdin, timeout=30) or b""
    return b""


def deleted_files(root: Path, written: Iterable[str]) -> dict[str, str]:
    """The files that were at or below these paths, in any folder, each with the last commit that deleted it."""
    escaped = [glob.escape(path.rstrip("/")) for path in written]
    wanted = [f":(glob)**/{path}{below}" for path in escaped for below in ("", "/**")]
    commits = _asked(root, "rev-list", "--no-merges", "HEAD", "--", *wanted) if wanted else b""
    listed = _asked(root, *_DIFF, "--name-status", "--diff-filter=D", "--", *wanted, stdin=commits) if commits else b""
    found: dict[str, str] = {}
    commit = ""
    for line in listed.decode(errors="replace").splitlines():
        if line.startswith("D\t"):
            found.setdefault(line[2:], commit)
        else:
            commit = line
    return found


def removed_lines(root: Path, words: set[str], pathspecs: Iterable[str], *, commits: int) -> list[tuple[str, str, str]]:
    """The lines with one of these words that the latest commits took out: the commit, the file and the line."""
    if not words:
        return []
    paths = list(pathspecs)
    latest = _asked(root, "rev-list", "--no-merges", f"--max-count={commits}", "HEAD", "--", *paths)
    either = "|".join(re.sub(r"[.$]", r"[\g<0>]", word) for word in sorted(words))
    search = ("-p", "-U0", "--src-prefix=a/", f"-G{either}")
    found, commit, path = [], "", ""
    for line in _asked(root, *_DIFF, *search, "--", *paths, stdin=latest).decode(errors="replace").split("\n"):
        if re.fullmatch(r"[0-9a-f]{40,64}", line):
            commit = line
        elif line.startswith("--- a/"):
            path = line[6:].rstrip("\t")
        elif line.startswith("-") and any(word in line for word in words):
            found.append((commit, path, line[1:]))
    return found


def declared_by(line: str) -> str | None:
    found = _DECLARATION.match(line.strip()[:300])
    return found["declared"] or found["constant"] or found["method"] if found else None
