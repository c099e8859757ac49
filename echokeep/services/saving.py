"""Saving an entry: it is appended to an echo file, and indexed from there like any other."""

import threading
from pathlib import Path

from echokeep.api.saving import Save, Saved
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.git import user_name
from echokeep.memory import projects
from echokeep.memory.context import Context
from echokeep.memory.linking import link
from echokeep.memory.sweeps import record_access
from echokeep.model.entries import TOPIC_TAG, Draft, Proposal
from echokeep.model.propose import clean
from echokeep.search.results import nearest_to
from echokeep.sources.echoes import layout, writer
from echokeep.sources.echoes.indexing import KIND
from echokeep.sources.echoes.reader import parse_confidence
from echokeep.store import entries, links, verdicts, views
from echokeep.store.projects import Project
from echokeep.store.views import Key

_TITLE_CHARACTERS = 72
_NEAREST = 3
# Two agents saving the same text under different roles take different role locks.
_saving = threading.Lock()


def title_from(content: str) -> str:
    first = next(iter(clean(content).strip().splitlines()), "").strip("#*-> \t").replace("**", "")
    return first if len(first) <= _TITLE_CHARACTERS else first[:_TITLE_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _is_untitled(proposal: Proposal) -> bool:
    """With no title of its own, a text is the same as its body under any title."""
    return proposal.draft.title.split() == title_from(proposal.draft.content).split()


def _refusal(ctx: Context, project: Project, proposal: Proposal) -> Saved | None:
    with ctx.store.read() as db:
        forgotten = verdicts.forgotten(db)
        if forgotten.covers(proposal) or (_is_untitled(proposal) and forgotten.has_body(proposal.hash)):
            return Saved("forgotten", reason="a person had this text erased")
        verdict = verdicts.on(db, project.id, proposal.text)
        if not verdict and _is_untitled(proposal):
            verdict = next((v for v in verdicts.on_body(db, project.id, proposal.hash) if v.kind != "verified"), None)
        if not verdict or verdict.kind == "verified":
            return None
        judged = verdicts.entries_under(db, verdict)
    return Saved(
        verdict.kind, judged[0].id if judged else None, reason=verdict.reason or f"{verdict.kind} by {verdict.person}"
    )


def _standing_copy(ctx: Context, project: Project, proposal: Proposal) -> Key | None:
    """The entry that already says this. A superseded or shelved one does not: saying it again renews it."""
    with ctx.store.read() as db:
        keys = views.by_hash(db, proposal.hash, project.id)
        found = views.load(db, [key.pk for key in keys])
    for key in keys:
        entry = found[key.pk]
        if not (key.text == proposal.text or _is_untitled(proposal) or entry.title == title_from(entry.content)):
            continue
        shelved = entry.kind == KIND and layout.is_archive(Path(entry.path or ""))
        if entry.state == "active" and entry.kind in ctx.extensions.shareable_kinds and not shelved:
            return key
    return None


def save_draft(ctx: Context, folder: str, draft: Draft, *, topic: str | None = None, neighbours: bool = False) -> Saved:
    """Append the draft to the checkout around `folder`, unless its text is there already or was ruled out."""
    text, proposal = writer.prepare(ctx, draft)
    project = projects.ensure(ctx, folder)
    checkout = project.checkout_of(Path(folder).resolve())
    path = layout.role_file(checkout, draft.role)
    with _saving:
        ctx.catch_up([project.id])
        if refusal := _refusal(ctx, project, proposal):
            return refusal
        key = duplicate = _standing_copy(ctx, project, proposal)
        if not key:
            with writer.role_lock(checkout, draft.role):
                writer.append(ctx, project, path, [text])
            ctx.index_now(KIND, path, project.id)
            key = _standing_copy(ctx, project, proposal)
    if not key:
        raise EchokeepError(
            "SAVE_NOT_INDEXED",
            "the entry is in the file, but could not be indexed",
            fix="Run `echokeep doctor`.",
            path=path,
        )
    author = user_name(checkout)
    with ctx.store.write() as db:
        if duplicate:
            record_access(ctx, db, [key.pk])
            # Nothing was appended that could say what it replaces, so links say it.
            older = views.by_topic(db, project.id, topic) if topic else []
            older += views.by_id_prefix(db, draft.supersedes, [project.id]) if draft.supersedes else []
            for other in older:
                if other.pk != key.pk:
                    link(ctx, key, other, "supersedes", actor=draft.origin)
        else:
            entries.set_authorship(db, key.pk, author=author and clean(author), origin=draft.origin)
        entry = views.load(db, [key.pk])[key.pk]
        replaced = [x.id for x in links.of(db, key.pk, [project.id]) if (x.kind, x.direction) == ("supersedes", "out")]
    nearest = nearest_to(ctx, key, entry, _NEAREST) if neighbours else []
    return Saved("duplicate" if duplicate else "saved", key.id, entry, superseded=replaced, nearest=nearest)


def save(ctx: Context, request: Save, *, supersedes: Key | None = None) -> Saved:
    """`supersedes` is the entry that the request's id of that name stands for."""
    certainty = parse_confidence(str(request.confidence)[:80])
    if certainty is None:
        raise usage_error("`confidence` is not understood", fix="Give HIGH, MEDIUM, LOW or a number up to 1.")
    # A comma separates tags in the file.
    topic = "-".join(request.topic_key.replace(",", " ").split()) if request.topic_key else None
    draft = Draft(
        (request.title or "").strip() or title_from(request.content) or "Note",
        request.content,
        request.role,
        request.tier,
        ctx.today().isoformat(),
        "echokeep:save",
        request.origin,
        request.category,
        tags=(*request.tags, *([TOPIC_TAG + topic] if topic else [])),
        confidence=certainty,
        supersedes=supersedes.id if supersedes else None,
    )
    return save_draft(ctx, request.project, draft, topic=topic, neighbours=True)
