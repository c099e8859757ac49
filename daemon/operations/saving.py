"""Saving an entry: it is appended to an echo file, and indexed from there like any other."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from daemon.app import App
from daemon.arguments import entry_key
from daemon.dispatch import operation
from daemon.operations.entries import Result, results_of
from echokeep.api.entries import Entry, Origin
from echokeep.api.fields import AnyCaseTier
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.git import user_name
from echokeep.memory import projects
from echokeep.memory.linking import link
from echokeep.memory.sweeps import record_access
from echokeep.model.entries import CAPTURED_KINDS, TOPIC_TAG, Draft, Proposal
from echokeep.model.learnings import learnings
from echokeep.model.propose import clean
from echokeep.search.recall import GIST_BYTES, trimmed
from echokeep.search.search import Query, search
from echokeep.sources.echoes import layout, writer
from echokeep.sources.echoes.indexing import KIND
from echokeep.sources.echoes.reader import parse_confidence
from echokeep.store import entries, links, verdicts, views
from echokeep.store.projects import Project
from echokeep.store.views import Filter, Key

_TITLE_CHARACTERS = 72
_NEAREST = 3
# Two agents saving the same text under different roles take different role locks.
_saving = threading.Lock()


@dataclass
class Saved:
    status: Literal["saved", "duplicate", "rejected", "deprecated", "forgotten"]
    id: str | None = None
    entry: Entry | None = None
    reason: str | None = None
    superseded: list[str] = field(default_factory=list)
    nearest: list[Result] = field(default_factory=list)


def _title_from(content: str) -> str:
    first = next(iter(clean(content).strip().splitlines()), "").strip("#*-> \t").replace("**", "")
    return first if len(first) <= _TITLE_CHARACTERS else first[:_TITLE_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _refusal(app: App, project: Project, proposal: Proposal) -> Saved | None:
    with app.store.read() as db:
        if proposal.hash in verdicts.forgotten_hashes(db):
            return Saved("forgotten", reason="a person had this text erased")
        verdict = verdicts.get(db, project.id, proposal.hash)
        if not verdict or verdict.kind == "verified":
            return None
        judged = views.by_hash(db, proposal.hash, project.id)
    return Saved(
        verdict.kind, judged[0].id if judged else None, reason=verdict.reason or f"{verdict.kind} by {verdict.person}"
    )


def _standing_copy(app: App, project: Project, proposal: Proposal) -> Key | None:
    """The entry that already says this. A superseded or shelved one does not: saying it again renews it."""
    with app.store.read() as db:
        keys = views.by_hash(db, proposal.hash, project.id)
        found = views.load(db, [key.pk for key in keys])
    for key in keys:
        entry = found[key.pk]
        shelved = entry.kind == KIND and layout.is_archive(Path(entry.path or ""))
        if entry.state == "active" and entry.kind not in CAPTURED_KINDS and not shelved:
            return key
    return None


def _save(app: App, folder: str, draft: Draft, *, topic: str | None = None, neighbours: bool = True) -> Saved:
    text, proposal = writer.prepare(app, draft)
    project = projects.ensure(app, folder)
    checkout = project.checkout_of(Path(folder).resolve())
    path = layout.role_file(checkout, draft.role)
    with _saving:
        app.catch_up([project.id])
        if refusal := _refusal(app, project, proposal):
            return refusal
        key = duplicate = _standing_copy(app, project, proposal)
        if not key:
            with writer.role_lock(checkout, draft.role):
                writer.append(app, project, path, [text])
            app.index_now(KIND, path, project.id)
            key = _standing_copy(app, project, proposal)
    if not key:
        raise EchokeepError(
            "SAVE_NOT_INDEXED",
            "the entry is in the file, but could not be indexed",
            fix="Run `echokeep doctor`.",
            path=path,
        )
    author = user_name(checkout)
    with app.store.write() as db:
        if duplicate:
            record_access(app, db, [key.pk])
            # Nothing was appended that could say what it replaces, so links say it.
            older = views.by_topic(db, project.id, topic) if topic else []
            older += [entry_key(app, folder, draft.supersedes, "project")] if draft.supersedes else []
            for other in older:
                if other.pk != key.pk:
                    link(app, key, other, "supersedes", actor=draft.origin)
        else:
            entries.set_authorship(db, key.pk, author=author and clean(author), origin=draft.origin)
        entry = views.load(db, [key.pk])[key.pk]
        replaced = [x.id for x in links.of(db, key.pk, [project.id]) if (x.kind, x.direction) == ("supersedes", "out")]
    nearest = nearest_to(app, key, entry, _NEAREST) if neighbours else []
    return Saved("duplicate" if duplicate else "saved", key.id, entry, superseded=replaced, nearest=nearest)


def nearest_to(app: App, key: Key, entry: Entry, limit: int) -> list[Result]:
    """The entries closest to this one. Without a model, this is also where `related` links come from."""
    text = trimmed(f"{entry.title}\n{entry.content}", min(app.settings.limits.query_bytes, GIST_BYTES))
    which = Filter([key.project_id], not_kinds=CAPTURED_KINDS)
    found = search(app, Query(text, which, limit=limit, exclude={key.hash}))
    if found.keywords_only:
        pairs = [(key.pk, hit.pk) for hit in found.hits if hit.score.coverage >= app.settings.search.min_coverage * 1.5]
        app.store.write_soon(lambda db: links.relate(db, pairs, at=app.timestamp()))
    return results_of(found)


@operation("save", catch_up=False)
def save(
    app: App,
    *,
    project: str,
    content: str,
    title: str | None = None,
    role: str = "saved",
    tier: AnyCaseTier = "inscribed",
    category: str = "general",
    tags: tuple[str, ...] = (),
    confidence: float | str = "observed",
    topic_key: str | None = None,
    supersedes: str | None = None,
    origin: Origin = "agent",
) -> Saved:
    certainty = parse_confidence(str(confidence)[:80])
    if certainty is None:
        raise usage_error("`confidence` is not understood", fix="Give HIGH, MEDIUM, LOW or a number up to 1.")
    # A comma separates tags in the file.
    topic = "-".join(topic_key.replace(",", " ").split()) if topic_key else None
    draft = Draft(
        (title or "").strip() or _title_from(content) or "Note",
        content,
        role,
        tier,
        app.today().isoformat(),
        "echokeep:save",
        origin,
        category,
        tags=(*tags, *([TOPIC_TAG + topic] if topic else [])),
        confidence=certainty,
        supersedes=entry_key(app, project, supersedes, "project").id if supersedes else None,
    )
    return _save(app, project, draft, topic=topic)


@dataclass
class Captured:
    extracted: int
    saved: int
    entries: list[Saved]


@operation("capture", catch_up=False)
def capture(app: App, *, project: str, content: str) -> Captured:
    """Nobody chose these words for keeping, so they are observations, and age out unless they are used."""
    day = app.today().isoformat()
    drafts = [
        Draft(_title_from(text), text, "captured", "observations", day, "echokeep:capture", confidence=0.7)
        for text in learnings(content)
    ]
    results = [_save(app, project, draft, neighbours=False) for draft in drafts]
    return Captured(len(results), sum(result.status == "saved" for result in results), results)


@operation("session.summary", catch_up=False)
def session_summary(app: App, *, project: str, summary: str, session: str = "", title: str | None = None) -> Saved:
    day, source = app.today().isoformat(), f"session:{session}" if session else "session"
    draft = Draft(title or f"Session: {_title_from(summary)}", summary, "sessions", "observations", day, source)
    return _save(app, project, draft, neighbours=False)
