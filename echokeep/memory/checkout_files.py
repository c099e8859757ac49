"""A project's Markdown files at any depth, outside what git ignores.

Git is asked again only after a folder has changed, so an idle project costs one `stat` for each folder.
"""

import glob
import os
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from echokeep.base.git import git
from echokeep.memory.context import Context
from echokeep.memory.source import Target
from echokeep.store import projects
from echokeep.store.projects import Project

# They hold other people's code or no code at all, and are most of the folders on a disk.
NOT_ENTERED = frozenset({".git", ".hg", ".svn", ".cache", ".Trash", "__pycache__", "node_modules", "site-packages"})
_ENDINGS = (".md", ".mdc", ".markdown", ".cursorrules")


@dataclass(frozen=True)
class Listing:
    """Paths are relative to the checkout. Each list is one string, which takes a fraction of the memory."""

    _folders: str
    _files: str
    _ignored: str
    _ignore_files: str
    signature: int  # of the folders and the ignore files, as they were when listed

    @property
    def folders(self) -> list[str]:
        """The shallowest first, starting with "" for the checkout itself."""
        return self._folders.split("\0")

    @property
    def files(self) -> list[str]:
        return _split(self._files)

    @property
    def ignored(self) -> list[str]:
        """Files that git ignores, in folders that it does not."""
        return _split(self._ignored)

    def has(self, file: str) -> bool:
        return f"\0{file}\0" in f"\0{self._files}\0"

    def is_current(self, root: Path) -> bool:
        paths = (*self.folders, *_split(self._ignore_files))
        return self.signature == hash(tuple(_changed_at(f"{root}/{path}") for path in paths))


class _Listings(dict[Path, Listing]):
    pass


def listing(ctx: Context, project: Project, *, holding: str = "") -> Listing:
    """The main checkout as it is now. With `holding`, the last listing will do if it has that file."""
    known = ctx.shared(_Listings)
    found = known.get(project.path)
    if not found or not ((holding and found.has(holding)) or found.is_current(project.path)):
        found = known[project.path] = list_checkout(project.path)
    return found


def last_listing(ctx: Context, project: Project) -> Listing:
    """Without asking whether it is still current."""
    return ctx.shared(_Listings).get(project.path) or listing(ctx, project)


def targets_for(kind: str, paths: Iterable[str], project_id: int) -> Iterator[Target]:
    """Just these files, at one watch for each of their folders."""
    names = defaultdict(list)
    for folder, name in map(os.path.split, paths):
        names[folder].append(glob.escape(name))
    return (Target(kind, Path(folder), tuple(its), project_id) for folder, its in names.items())


def inner_projects(ctx: Context, project: Project) -> tuple[str, ...]:
    """The registered projects inside this one, as `folder/`. Their files are their own."""
    with ctx.store.read() as db:
        return tuple(f"{path.relative_to(project.path)}/" for path in projects.paths_below(db, project.path))


def _split(joined: str) -> list[str]:
    return joined.split("\0") if joined else []


def _changed_at(path: str) -> int:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0


def _ignored_by_git(root: Path) -> set[str]:
    found = git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return {path.rstrip("/") for path in os.fsdecode(found or b"").split("\0")}


def _children(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as children:
            return sorted(children, key=lambda child: child.name)
    except OSError:
        return []


def list_checkout(root: Path) -> Listing:
    """Other checkouts inside it are left out."""
    folders: dict[str, int] = {}
    ignore_files = {".git/info/exclude": _changed_at(f"{root}/.git/info/exclude")}
    files: list[str] = []
    ignored: set[str] | None = None
    # A home folder holds all of a person's other projects.
    is_home = root == Path.home().resolve()
    waiting = deque([""])
    while waiting:
        folder = waiting.popleft()
        folders[folder] = _changed_at(f"{root}/{folder}")
        children = _children(f"{root}/{folder}")
        # Another checkout, or a Python environment.
        if folder and any(child.name in (".git", "pyvenv.cfg") for child in children):
            del folders[folder]
            continue
        for child in children:
            path = f"{folder}/{child.name}" if folder else child.name
            if child.is_dir(follow_symlinks=False):
                if child.name not in NOT_ENTERED and not is_home:
                    ignored = _ignored_by_git(root) if ignored is None else ignored
                    if path not in ignored:
                        waiting.append(path)
            elif child.name == ".gitignore":
                ignore_files[path] = _changed_at(child.path)
            elif child.name.lower().endswith(_ENDINGS):
                files.append(path)
    hidden = (ignored or set()).intersection(files)
    return Listing(
        "\0".join(folders),
        "\0".join(path for path in files if path not in hidden),
        "\0".join(sorted(hidden)),
        "\0".join(ignore_files),
        hash((*folders.values(), *ignore_files.values())),
    )
