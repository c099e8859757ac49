"""Globs over the paths of a checkout, and the scope that a rule has by its tags."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from echokeep.search.triggers.words import stems

SCOPE_TAG = "scope:"
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
# A rule that names these names most of a project.
_SOURCE_CODE = ("py", "ts", "tsx", "js", "jsx", "go", "rs", "java", "kt", "cs", "rb", "php", "c", "cpp", "h", "swift")
_MOST_ALTERNATIVES = 64


def _alternatives(glob: str) -> list[str]:
    done: list[str] = []
    pending = [glob]
    while pending and len(done) < _MOST_ALTERNATIVES:
        glob = pending.pop()
        if braces := _BRACES.search(glob):
            pending += [glob[: braces.start()] + part + glob[braces.end() :] for part in braces[1].split(",")[::-1]]
        else:
            done.append(glob)
    return done


def matches(glob: str, path: str) -> bool:
    """As in `.gitignore`: a name without a slash matches at any depth, and a folder takes in all that it holds."""
    names = path.split("/")
    return any(_walks(each, names) for each in _alternatives(glob))


def _walks(glob: str, names: list[str]) -> bool:
    glob = glob.rstrip("/")
    parts = [part for part in glob.split("/") if part not in ("", ".")] if "/" in glob else ["**", glob]
    # How many names the parts so far can account for. Nothing is tried twice, so no glob is slow.
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {
                at + 1 for at in reached if at < len(names) and (names[at] == part or fnmatchcase(names[at], part))
            }
        if not reached:
            return False
    return True


def is_cited(glob: str, path: str) -> bool:
    """A lesson's path may start in any folder."""
    return max(glob.replace("{", "*{").split("*"), key=len).partition("{")[0] in path and matches(f"**/{glob}", path)


def exactness(glob: str) -> float:
    """1 for a file, and less the more files a glob is likely to take in."""
    names = [name for name in glob.split("/") if name.strip("*")]
    last = names[-1] if names else ""
    if "*" not in last.rstrip("*") and ("." in last[1:] or last[:1].isupper()):
        return 1
    folders = sum("*" not in name for name in names)
    if not folders and last.count(".") == 1 and last.rpartition(".")[2] not in _SOURCE_CODE:
        return 0.7
    return min(1, 0.1 + 0.35 * folders + 0.5 * (last.count(".") > 1) + 0.1 * last.startswith("*"))


def last_words(glob: str) -> list[str]:
    """The stems of the innermost folder or file that a glob names."""
    named = [name for name in glob.split("/") if not name.startswith("*") or "_" in name or name.count(".") > 1]
    return stems(named[-1]) if named else []


class Scope(NamedTuple):
    """The files that a rule is for. With no globs, it is for all."""

    included: tuple[str, ...]
    excluded: tuple[str, ...]

    @classmethod
    def of(cls, tags: Iterable[str]) -> "Scope":
        globs = [tag.removeprefix(SCOPE_TAG) for tag in tags if tag.startswith(SCOPE_TAG)]
        return cls(
            tuple(glob for glob in globs if not glob.startswith("!")),
            tuple(glob[1:] for glob in globs if glob.startswith("!")),
        )

    def holds(self, path: str) -> bool:
        inside = not self.included or any(matches(glob, path) for glob in self.included)
        return inside and not any(matches(glob, path) for glob in self.excluded)
