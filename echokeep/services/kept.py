"""Listing the entries that are in no file, dropping them, and writing them back."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from echokeep.api.entries import Entry
from echokeep.api.kept import Choice
from echokeep.base.conflicts import conflict_error, conflict_line
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.memory import keeping
from echokeep.memory.context import Context
from echokeep.model.entries import Draft
from echokeep.model.private import disarm
from echokeep.sources.echoes import layout, writer
from echokeep.sources.echoes.indexing import KIND, PERSONAL, parse_version
from echokeep.store import audit, kept, placements, projects, views
from echokeep.store.projects import Project
from echokeep.store.views import Key


def fileless(ctx: Context, project_ids: Sequence[int]) -> dict[int, Entry]:
    """The kept and the missing entries, without those that a person has ruled out."""
    with ctx.store.read() as db:
        pks = [entry.pk for project_id in project_ids for entry in kept.in_project(db, project_id)]
        pks += [pk for project_id in project_ids for pk in kept.missing(db, project_id, ctx.extensions.keeping_kinds)]
        return {
            pk: entry
            for pk, entry in views.load(db, pks).items()
            if entry.kept or entry.state == "missing"
            if entry.state not in ("rejected", "deprecated")
        }


def choose(ctx: Context, project_ids: Sequence[int], choice: Choice, named: Sequence[Key]) -> dict[Key, Entry]:
    """`named` are the entries that the choice's ids stand for."""
    if not (named or choice.kept or choice.missing or choice.branch):
        raise usage_error("no entries are chosen", fix="Give ids, --all, --missing or --branch NAME.")
    chosen = {
        pk: entry
        for pk, entry in fileless(ctx, project_ids).items()
        if (choice.kept or (choice.branch and choice.branch == entry.branch) if entry.kept else choice.missing)
    }
    with ctx.store.read() as db:
        for pk, entry in views.load(db, [key.pk for key in named]).items():
            out = entry.state == "missing" or (entry.kept and entry.state in ("active", "superseded"))
            if not (out and entry.kind in ctx.extensions.keeping_kinds and (entry.title or entry.content)):
                raise usage_error(f"{entry.id} is no kept or missing echo", fix="See `echokeep kept list`.")
            chosen[pk] = entry
        keys = {key.pk: key for key in views.keys(db, chosen)}
    return {keys[pk]: entry for pk, entry in chosen.items() if pk in keys}


def drop(ctx: Context, chosen: dict[Key, Entry], *, person: str) -> None:
    """They are missing from now on, and are not listed again. A file that holds one brings it back."""
    with ctx.store.write() as db:
        keeping.let_go(ctx, db, {key.pk: entry.path or "" for key, entry in chosen.items() if entry.kept}, actor=person)
        changes = (audit.Change(key.project_id, key.id, kept.DROPPED, actor=person) for key in chosen)
        audit.record(db, changes, at=ctx.timestamp())


def restore(ctx: Context, folder: Path, chosen: dict[Key, Entry]) -> list[Path]:
    """Append each entry to the file that it came from, in the checkout around `folder`. Returns the files."""
    files: defaultdict[tuple[Project | None, str, Path], dict[Key, str]] = defaultdict(dict)
    with ctx.store.read() as db:
        owners = {pk: projects.by_id(db, pk) for pk in {key.project_id for key in chosen}}
    for key, entry in chosen.items():
        project = owners[key.project_id]
        path = _file_for(ctx, project, folder, entry)
        files[project, entry.kind, path][key] = _as_written(ctx, path, key, entry)
    for _, _, path in files:
        if line := conflict_line(path, limit=ctx.settings.limits.file_bytes):
            raise conflict_error(path, line)
    for (project, kind, path), texts in files.items():
        shared = project and kind == KIND
        role = layout.role_folder(path).name
        with writer.role_lock(project.checkout_of(path), role) if project and shared else nullcontext():
            writer.append(ctx, project, path, list(texts.values()))
        ctx.index_now(kind, path, project.id if project else projects.GLOBAL)
        with ctx.store.write() as db:
            if not placements.entries_at(db, project.id if project else projects.GLOBAL, str(path)):
                fix = "Run `echokeep doctor`."
                raise EchokeepError(
                    "SAVE_NOT_INDEXED", "the entries are in the file, but were not indexed", fix=fix, path=path
                )
    return [path for _, _, path in files]


def _file_for(ctx: Context, project: Project | None, folder: Path, entry: Entry) -> Path:
    """Only the file's name is taken from the store, so that an imported path cannot lead out of the echoes."""
    old = Path(entry.path or "MEMORY.md")
    role = entry.role if layout.ROLE.fullmatch(entry.role) else "saved"
    name = old.name if old.suffix.lower() == ".md" and not layout.is_archive(old) else "MEMORY.md"
    if not project:
        return ctx.home.global_echoes / name
    if entry.kind == PERSONAL:
        return layout.personal_folder(ctx.home, project.path) / role / name
    echoes = next((each for each in layout.ECHO_FOLDERS if f"/{each}/" in str(old)), layout.ECHO_FOLDERS[0])
    if layout.is_archive(old) and old.match("archive/MEMORY-*.md"):
        name = f"archive/{old.name}"
    return project.checkout_of(folder) / echoes / role / name


def _as_written(ctx: Context, path: Path, key: Key, entry: Entry) -> str:
    draft = Draft(entry.title, entry.content, entry.role, entry.tier, entry.date, entry.source, entry.origin)
    draft.category, draft.domain, draft.tags = entry.category, entry.domain, tuple(entry.tags)
    draft.confidence, draft.evidence = entry.confidence, entry.evidence
    with ctx.store.read() as db:
        draft.supersedes = kept.written_supersedes(db, key.pk)
    dated = disarm(writer.render(draft))
    # An entry that had no date shows the day on which it was first seen, and is known by having none.
    undated = dated.replace(f" ({entry.date})\n", "\n", 1)
    same = [proposal.identity for proposal in parse_version(ctx, path, undated.encode())] == [key.identity]
    return undated if same else dated
