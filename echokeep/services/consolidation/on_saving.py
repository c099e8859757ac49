"""What `save` says at once about a text."""

from echokeep.api.saving import Noticed, Saved
from echokeep.memory.context import Context
from echokeep.model.entries import Proposal
from echokeep.model.quoting import cut
from echokeep.services.consolidation.comparison import Comparer
from echokeep.services.consolidation.consolidate import consolidate_entries
from echokeep.store import comparing, suggestions, verdicts, views
from echokeep.store.comparing import Note
from echokeep.store.views import Key

_MODEL_SECONDS = 5
_QUOTED = 200


def held_back(ctx: Context, project_id: int, proposal: Proposal) -> Saved | None:
    """The refusal of a text that rewords a rejected one. Its opposite passes."""
    draft = proposal.draft
    note = Note(
        0, "", project_id, proposal.hash, proposal.digest, "", "active", date="9999-12-31",
        verified=False, shareable=False, archival=False, embedded=False, is_lesson=True,
        title=draft.title, content=draft.content, source=draft.source, tags="\n".join(draft.tags),
    )  # fmt: skip
    with ctx.store.read() as db:
        if not comparing.has_rejected(db, project_id):
            return None
    matches = Comparer(ctx, model_wait=_MODEL_SECONDS).matches(note)
    repeats = [match for match in matches if match.judgement.relation == "repeat"]
    # The closest decides: it may be an entry that a person kept while rejecting its twin.
    closest = max(repeats, key=lambda match: match.judgement.certainty, default=None)
    if not closest or (rejected := closest.other_than(note)).state != "rejected":
        return None
    if rejected.hash == note.hash:  # The very body is no rewording: the verdict says under which titles it holds.
        return None
    with ctx.store.read() as db:
        verdict = next((verdicts.on(db, project_id, key.text) for key in views.keys(db, [rejected.pk])), None)
    reason = verdict and f"{verdict.reason} (it rewords {rejected.id}, which {verdict.person} rejected)"
    return Saved("rejected", rejected.id, reason=reason)


def _start(note: Note) -> str:
    return cut(" ".join((note.content or note.title).split()), _QUOTED)


def noticed(ctx: Context, key: Key) -> list[Noticed]:
    """What a saved entry repeats or reverses."""
    consolidate_entries(ctx, [key.pk], model_wait=_MODEL_SECONDS)
    with ctx.store.read() as db:
        waiting = [each for each in suggestions.about(db, [key.pk]) if each.state == "open"]
        return [
            Noticed(each.kind, other.id, other.title, each.reason, each.id, _start(other))
            for each in waiting
            if each.kind in ("repeat", "reversal")
            for pk, other in comparing.notes(db, each.entries).items()
            if pk != key.pk
        ]
