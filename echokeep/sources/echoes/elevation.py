"""Copying a project's entries to the global echoes, where every project finds them."""

import re
import threading
from hashlib import sha256
from pathlib import Path

from echokeep.api.elevation import Elevated
from echokeep.api.entries import Entry
from echokeep.base.errors import BadFile, EchokeepError, usage_error
from echokeep.base.files import read_text
from echokeep.memory.context import Context
from echokeep.model.entries import Draft
from echokeep.sources.echoes import writer
from echokeep.sources.echoes.indexing import KIND, parse_file, read_file
from echokeep.sources.echoes.layout import is_archive
from echokeep.store import files, views
from echokeep.store.projects import Project
from echokeep.store.views import Filter

DOMAINS = ("backend", "frontend", "devops", "database", "testing", "architecture", "general")
COMFORTABLE = 50
_ELEVATED = "elevated:"
_PROVENANCE = re.compile(
    r"^[ \t]*(?:- )?\*\*(?:source|category|domain|confidence)\*\*:.*\n?", re.IGNORECASE | re.MULTILINE
)
# Our own requests wait in line, and leave the global lock's three tries for other programs.
_elevating = threading.Lock()


def domains(ctx: Context, project: Project) -> list[str]:
    import yaml

    for path in (project.path / ".rune" / "talisman.yml", ctx.home.claude_dir / "talisman.yml"):
        fix = "Make `echoes.global.domains` a YAML list of names."
        try:
            value = yaml.safe_load(read_text(path, limit=2**20) or "")
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            where = f" at line {mark.line + 1}" if mark else ""
            raise BadFile("TALISMAN_INVALID", f"not valid YAML{where}", fix=fix, path=path) from error
        for key in ("echoes", "global", "domains"):
            value = value.get(key) if isinstance(value, dict) else None
        if value and not (isinstance(value, list) and all(isinstance(name, str) for name in value)):
            raise BadFile("TALISMAN_INVALID", "the domains are not a list of names", fix=fix, path=path)
        if value:
            return [name.strip().lower() for name in value]
    return list(DOMAINS)


def checked_domain(ctx: Context, project: Project, domain: str | None) -> str:
    valid = domains(ctx, project)
    if domain and domain.strip().lower() in valid:
        return domain.strip().lower()
    problem = f"{domain!r} is not a domain" if domain else "--scope is required"
    raise usage_error(f"{problem}. Valid domains: {', '.join(valid)}", fix="Pass one of them with --scope.")


def candidates(ctx: Context, project: Project) -> list[Entry]:
    with ctx.store.read() as db:
        stored = views.load(db, views.select(db, Filter([project.id]))).values()
        echo_files = {hint.path for hint in files.stamps(db, project.id) if hint.kind == KIND}
    entries = [entry for entry in stored if entry.path in echo_files]
    if not entries:
        raise EchokeepError(
            "NO_ECHOES", "this project has no echoes", fix="Save one with `echokeep save`.", path=project.path
        )
    offered = [
        entry
        for entry in entries
        if entry.tier != "observations"
        and entry.content
        and not entry.source.startswith((_ELEVATED, "doc-pack:"))
        and not is_archive(Path(entry.path or ""))
    ]
    return sorted(offered, key=lambda entry: (entry.role, entry.path, entry.line))


def _sameness(content: str) -> str:
    return sha256(_PROVENANCE.sub("", content).strip().lower().encode()).hexdigest()


def elevate(ctx: Context, project: Project, chosen: list[Entry], domain: str, *, past_limit: bool) -> Elevated:
    for source in {entry.path for entry in chosen}:
        read_file(ctx, project, Path(source or ""))  # refuses one that no longer lies under the echoes folder
    folder = ctx.home.global_echoes
    target = folder / "MEMORY.md"
    with _elevating, writer.folder_lock(folder / ".lock", attempts=3, pause=1):
        current, *archives = (
            [proposal.draft for proposal in parse_file(ctx, None, file, None).proposals]
            for file in (target, *folder.glob("archive/MEMORY-*.md"))
        )
        present = {_sameness(draft.content) for drafts in (current, *archives) for draft in drafts}
        result = Elevated(domain, [], [], sum(draft.source.startswith(_ELEVATED) for draft in current), True)
        texts = []
        for entry in chosen:
            source = f"{_ELEVATED}{project.path.name}@{entry.role}"
            copy = Draft(entry.title, entry.content, "global", date=ctx.today().isoformat(), source=source)
            copy.category, copy.domain, copy.evidence = entry.category, domain, entry.evidence
            text, proposal = writer.prepare(ctx, copy)
            if (sameness := _sameness(proposal.draft.content)) in present:
                result.skipped.append(entry.title)
            else:
                present.add(sameness)
                texts.append(text)
                result.elevated.append(entry.title)
        result.total += len(texts)
        result.written = not texts or past_limit or result.total <= COMFORTABLE
        if texts and result.written:
            writer.append(ctx, None, target, texts)
    return result
