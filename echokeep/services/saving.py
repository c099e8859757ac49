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
from echokeep.model.alterations import alterations
from echokeep.model.end_dates import until_tag
from echokeep.model.entries import TOPIC_TAG, Draft, Proposal
from echokeep.model.propose import clean, propose
from echokeep.model.triggers import parse_trigger, written_triggers
from echokeep.search.results import nearest_to
from echokeep.services import stating
from echokeep.services.consolidation import on_saving
from echokeep.services.consolidation.undecided import last_day
from echokeep.services.destinations import Audience, Destination, destination
from echokeep.sources.echoes import layout, writer
from echokeep.sources.echoes.indexing import KIND
from echokeep.sources.echoes.reader import parse_confidence
from echokeep.store import entries, links, verdicts, views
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


def _refusal(ctx: Context, project_id: int, proposal: Proposal) -> Saved | None:
    with ctx.store.read() as db:
        forgotten = verdicts.forgotten(db)
        if forgotten.covers(proposal) or (_is_untitled(proposal) and forgotten.has_body(proposal.hash)):
            return Saved("forgotten", reason="a person had this text erased")
        verdict = verdicts.on(db, project_id, proposal.text)
        if not verdict and all(key.text != proposal.text for key in views.by_hash(db, proposal.hash, project_id)):
            verdict = verdicts.on_former(db, project_id, proposal, proposal.formerly)
        if not verdict and _is_untitled(proposal):
            verdict = next((v for v in verdicts.on_body(db, project_id, proposal.hash) if v.kind != "verified"), None)
        if not verdict or verdict.kind == "verified":
            return None
        judged = verdicts.entries_under(db, verdict)
    return Saved(
        verdict.kind, judged[0].id if judged else None, reason=verdict.reason or f"{verdict.kind} by {verdict.person}"
    )


def _standing_copy(ctx: Context, to: Destination, proposal: Proposal) -> Key | None:
    """The entry that already says this. A superseded, shelved or kept one does not: saying it again renews it."""
    with ctx.store.read() as db:
        keys = views.by_hash(db, proposal.hash, to.project_id)
        found = views.load(db, [key.pk for key in keys])
    for key in keys:
        entry = found[key.pk]
        if not (key.text == proposal.text or _is_untitled(proposal) or entry.title == title_from(entry.content)):
            continue
        shelved = entry.kind == KIND and layout.is_archive(Path(entry.path or ""))
        if entry.state == "active" and to.accepts(ctx, entry.kind) and not (shelved or entry.kept):
            return key
    return None


def save_draft(
    ctx: Context,
    folder: str,
    draft: Draft,
    *,
    topic: str | None = None,
    neighbours: bool = False,
    audience: Audience = "project",
) -> Saved:
    """Write the draft for the project around `folder` or for all, unless it is there already or was ruled out."""
    text, proposal = writer.prepare(ctx, draft)
    # An earlier release may have stored a verdict or an erasure for the text as it was given, secrets and all.
    as_given = propose(draft, entry_bytes=ctx.settings.limits.entry_bytes)
    proposal = proposal._replace(formerly=(*proposal.formerly, *as_given.formerly))
    to = destination(ctx, folder, audience)
    # What was ruled out here would come back by way of the global echoes.
    here = to.project or projects.find(ctx, folder)
    with _saving:
        ctx.catch_up([to.project_id])
        for project_id in {to.project_id, here.id if here else to.project_id}:
            if refusal := _refusal(ctx, project_id, proposal):
                return refusal
        key = duplicate = _standing_copy(ctx, to, proposal)
        if not key:
            for project_id in {to.project_id, here.id if here else to.project_id}:
                if refusal := on_saving.held_back(ctx, project_id, proposal):
                    return refusal
            path = to.write(ctx, text, proposal)
            key = _standing_copy(ctx, to, proposal)
    if not key:
        raise EchokeepError(
            "SAVE_NOT_INDEXED",
            "the entry is in the file, but could not be indexed",
            fix="Run `echokeep doctor`.",
            path=path,
        )
    author = user_name(to.checkout)
    with ctx.store.write() as db:
        if duplicate:
            record_access(ctx, db, [key.pk])
            stating.add(ctx, db, key, written_triggers(proposal.draft.tags, ""), by=draft.origin)
            # Nothing was appended that could say what it replaces, so links say it.
            older = views.by_topic(db, to.project_id, topic) if topic else []
            older += views.by_id_prefix(db, draft.supersedes, [to.project_id]) if draft.supersedes else []
            for other in older:
                if other.pk != key.pk:
                    link(ctx, key, other, "supersedes", actor=draft.origin)
        else:
            entries.set_authorship(db, key.pk, author=author and clean(author), origin=draft.origin)
        entry = views.load(db, [key.pk])[key.pk]
        replaced = [
            x.id for x in links.of(db, key.pk, [to.project_id]) if (x.kind, x.direction) == ("supersedes", "out")
        ]
    nearest = nearest_to(ctx, key, entry, _NEAREST) if neighbours else []
    saved = Saved("duplicate" if duplicate else "saved", key.id, entry, superseded=replaced, nearest=nearest)
    saved.changes = alterations(draft, proposal.draft)
    saved.until = last_day(entry)
    saved.noticed = on_saving.noticed(ctx, key) if neighbours else []
    return saved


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
        tags=(
            *request.tags,
            *(parse_trigger(each).tag for each in request.when),
            *([until_tag(request.until)] if request.until is not None else []),
            *([TOPIC_TAG + topic] if topic else []),
        ),
        confidence=certainty,
        supersedes=supersedes.id if supersedes else None,
    )
    audience: Audience = "global" if request.scope == "global" else "personal" if request.personal else "project"
    with ctx.store.writing_in_a_row():
        return save_draft(ctx, request.project, draft, topic=topic, neighbours=True, audience=audience)
