"""Which files hold a project's instructions, or the user's own, once links and `@` imports are followed."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from echokeep.base.errors import BadFile
from echokeep.base.files import read_text, stamp
from echokeep.memory.checkout_files import inner_projects, listing
from echokeep.memory.context import Context
from echokeep.sources.instructions import layout
from echokeep.sources.instructions.layout import PERSONAL, SHARED
from echokeep.sources.instructions.reader import Instructions
from echokeep.sources.instructions.scopes import scope_of
from echokeep.store.projects import GLOBAL, Project

# As far as Claude Code and Gemini CLI follow imports of imports.
IMPORT_DEPTH = 5
# `@package.json` or `@src/main.ts` gives an agent something to look at, and holds no rules.
_PROSE = ("", ".md", ".mdc", ".markdown", ".mdx", ".txt")


class Member(NamedTuple):
    kind: str
    scope: tuple[str, ...]


class _Lead(NamedTuple):
    """A way to a file: its own name, a link or an import."""

    path: str
    kind: str
    folder: str  # that it applies to, relative to the checkout
    within: tuple[Path, ...]  # where it may lead
    scope: tuple[str, ...] | None = None  # of the file that imports it
    depth: int = 0


@dataclass
class Catalog:
    version: object  # of the folders that it was made from
    members: dict[str, Member] = field(default_factory=dict)  # by real path
    stamps: dict[str, str | None] = field(default_factory=dict)  # of every path that was looked at
    watched: set[str] = field(default_factory=set)  # the members when watches were last planned
    announced: bool = False  # the files for which it changed something are queued


class _Catalogs(dict[int, Catalog]):
    pass


def catalog(ctx: Context, project: Project | None, *, asking_about: str | None = None) -> Catalog:
    """As it is now. With `asking_about`, the last one will do if that file is in it and has not changed."""
    known, key = ctx.shared(_Catalogs), project.id if project else GLOBAL
    last = known.get(key)
    if last and asking_about in last.members and last.stamps[asking_about] == stamp(asking_about):
        return last
    version = (listing(ctx, project).signature, inner_projects(ctx, project)) if project else list(_user_leads(ctx))
    if not last or last.version != version or any(stamp(path) != was for path, was in last.stamps.items()):
        leads = _project_leads(ctx, project) if project else _user_leads(ctx)
        last = known[key] = _follow(ctx, project, Catalog(version, watched=last.watched if last else set()), leads)
    return last


def _markdown_below(folder: Path) -> Iterator[Path]:
    """Rule folders are often links to a shared one, so links are followed, each folder once."""
    seen = set()
    for parent, children, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            children.clear()
            continue
        seen.add(real)
        yield from (Path(parent, name) for name in sorted(names) if name.lower().endswith((".md", ".mdc")))


def _user_leads(ctx: Context) -> Iterator[_Lead]:
    for root, patterns in layout.user_patterns(ctx.home):
        for pattern in patterns:
            found = _markdown_below(root / pattern.partition("/")[0]) if "*" in pattern else [root / pattern]
            for path in filter(os.path.lexists, found):
                # People keep these in a repository of dotfiles, and link to them.
                within = (Path(os.path.realpath(root)), Path(os.path.realpath(path)).parent)
                yield _Lead(str(path), PERSONAL, "", within)


def _project_leads(ctx: Context, project: Project) -> Iterator[_Lead]:
    listed = listing(ctx, project)
    ignored = set(listed.ignored)
    for path in sorted({*listed.files, *ignored, *_in_client_folders(ctx, project.path)}):
        if found := layout.classify(path):
            kind, folder = found
            if f"{project.path}/{path}".startswith(f"{ctx.home.claude_dir}/"):
                continue
            if kind == PERSONAL or not folder or path not in ignored:
                yield _Lead(f"{project.path}/{path}", kind, folder, (project.path,))


def _in_client_folders(ctx: Context, root: Path) -> Iterator[str]:
    """A client loads those at the top even if git ignores its folder, or that is a link."""
    for pattern in (pattern for patterns in layout.PATTERNS.values() for pattern in patterns if "/" in pattern):
        path = root / pattern.partition("/**")[0]
        if os.path.lexists(path) and not path.is_relative_to(ctx.home.claude_dir):
            if "*" not in pattern:
                yield pattern
            elif Path(os.path.realpath(path)).is_relative_to(root):
                yield from (str(file.relative_to(root)) for file in _markdown_below(path))


def _follow(ctx: Context, project: Project | None, found: Catalog, leads: Iterator[_Lead]) -> Catalog:
    ways: defaultdict[str, dict[Member, None]] = defaultdict(dict)
    inner = tuple(f"{project.path}/{folder}" for folder in inner_projects(ctx, project)) if project else ()
    waiting = deque(leads)
    while waiting:
        lead = waiting.popleft()
        real = os.path.realpath(lead.path)
        if not any(map(Path(real).is_relative_to, lead.within)) or ".git" in Path(real).parts:
            continue
        found.stamps |= {lead.path: stamp(lead.path), real: stamp(real)}
        if not (os.path.isfile(real) if lead.depth else os.path.exists(real)):
            continue
        text = ""
        with suppress(BadFile):  # reported when the file is indexed
            text = read_text(Path(real), limit=ctx.settings.limits.file_bytes) or ""
        file = Instructions.of(text)
        kind = PERSONAL if real.lower().endswith(".local.md") else lead.kind
        member = Member(kind, scope_of(file.matter, lead.folder) if lead.scope is None else lead.scope)
        if member in ways[real]:
            continue
        ways[real][member] = None
        for written in file.imports() if lead.depth < IMPORT_DEPTH else ():
            path = os.path.normpath(os.path.join(os.path.dirname(real), os.path.expanduser(written)))
            if os.path.splitext(path)[1].lower() in _PROSE:
                waiting.append(lead._replace(path=path, kind=kind, scope=member.scope, depth=lead.depth + 1))
    # `@.claude/memory/MEMORY.md` or an imported decision record has a reader of its own.
    others = [source for source in ctx.extensions.sources if source.kind not in layout.PATTERNS] if ways else []
    theirs = [target for source in others for target in source.watch(ctx, project)]
    found.members = {
        path: _widest(list(members))
        for path, members in ways.items()
        if (layout.classify(path) or not any(target.covers(path) for target in theirs)) and not path.startswith(inner)
    }
    return found


def _widest(members: list[Member]) -> Member:
    """A file that is reached in several ways applies wherever one of them does."""
    kind = SHARED if any(member.kind == SHARED for member in members) else PERSONAL
    scopes = [member.scope for member in members]
    globs = dict.fromkeys(glob for scope in scopes for glob in scope)
    excluded = [glob for glob in globs if glob[0] == "!" and all(glob in scope for scope in scopes)]
    everywhere = any(all(glob[0] == "!" for glob in scope) for scope in scopes)
    return Member(kind, (*(glob for glob in globs if glob[0] != "!" and not everywhere), *excluded))
