"""Finding each exported entry in this store, or adding it."""

import os
from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from echokeep.features.backup.records import EntryLine, identity_number
from echokeep.features.backup.sql import export
from echokeep.features.backup.sql.export import Local
from echokeep.features.backup.validate_export import Survey
from echokeep.memory import writing
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.model.entries import Draft, Place, Proposal, Rank
from echokeep.model.propose import propose
from echokeep.store import audit, merging, placements, verdicts
from echokeep.store.db import Db

_COUNTERS = {"access_count", "injected_count", "longest_idle", "last_access", "last_search", "date", "origin"}


class Target(NamedTuple):
    """Where a project of the export lands."""

    project_id: int
    root: Path


class _Arrival(NamedTuple):
    line: EntryLine
    project_id: int
    proposal: Proposal


class Arrivals:
    def __init__(self, ctx: Context, survey: Survey, targets: dict[str | None, Target]) -> None:
        self._ctx, self._survey, self._targets = ctx, survey, targets
        self._claimed: set[int] = set()
        # The id that each entry has here, by the one that it has in the export.
        self.ids: dict[str, str] = {}
        self.added = self.matched = self.forgotten = 0

    def take(self, db: Db, lines: list[EntryLine]) -> None:
        erased, ids = verdicts.forgotten(db), export.forgotten_ids(db, (line.id for line in lines))
        page = [_Arrival(line, self._targets[line.project].project_id, self._propose(line)) for line in lines]
        page = [a for a in page if a.line.id not in ids and not erased.covers(a.proposal)]
        page = [a for a in page if not erased.has(a.proposal.text._replace(hash=a.line.hash))]
        self.forgotten += len(lines) - len(page)
        owners = export.with_ids(db, (a.line.id for a in page))
        named = defaultdict(list)
        for local in export.with_identities(db, (a.proposal.identity for a in page)):
            named[local.project_id, local.identity, local.role].append(local)

        pairs, new = [], []
        for arrival in page:
            namesakes = named[arrival.project_id, arrival.proposal.identity, arrival.proposal.draft.role]
            if twin := self._twin(arrival, owners.get(arrival.line.id), namesakes):
                self._claimed.add(twin.pk)
                pairs.append((arrival, twin.pk, twin.id))
            else:
                new.append(arrival)
        renamed = [(a, old) for a, _, old in pairs if a.line.id not in owners]
        pairs += self._add(db, new)
        self.added, self.matched = self.added + len(new), self.matched + len(pairs) - len(new)

        # An id that another project holds stays with it.
        self.ids |= {a.line.id: own if a.line.id in owners else a.line.id for a, _, own in pairs}
        adopting = [(a.line.id, pk) for a, pk, own in pairs if a.line.id not in owners and a.line.id != own]
        # In two steps, since equal repeats may have been given each other's ids.
        merging.set_ids(db, [*((f"~{pk}", pk) for _, pk in adopting), *adopting])
        changes = [audit.Change(a.project_id, a.line.id, "merged", old, a.line.id, "import") for a, old in renamed]
        changes += [audit.Change(a.project_id, self.ids[a.line.id], "imported", actor="import") for a in new]
        audit.record(db, changes, at=self._ctx.timestamp())
        export.raise_counters(
            db,
            [
                a.line.model_dump(include=_COUNTERS)
                | {"pk": pk, "identity": a.proposal.identity, "author": a.proposal.draft.author}
                for a, pk, _ in pairs
            ],
        )
        recompute_state(self._ctx, db, (pk for _, pk, _ in pairs), actor="import")

    def _propose(self, line: EntryLine) -> Proposal:
        draft = Draft(
            line.title, line.content, line.role, line.tier, line.date, line.source, line.origin, line.category,
            line.domain, tuple(" ".join(tag.split()) for tag in line.tags), line.confidence, line.evidence,
            line.supersedes, line.author,
        )  # fmt: skip
        identity, limit = identity_number(line.identity), self._ctx.settings.limits.entry_bytes
        proposal = propose(draft, entry_bytes=limit)
        if not (line.title or line.content):
            # Its text was erased. It keeps its name, by which it is known if the text returns.
            return proposal._replace(hash=line.hash, identity=identity, digest=0)
        if proposal.identity == identity:
            return proposal
        undated = propose(replace(draft, date=None), entry_bytes=limit)
        return undated if undated.identity == identity else proposal

    def _twin(self, arrival: _Arrival, owner: Local | None, namesakes: list[Local]) -> Local | None:
        line = arrival.line
        if owner and owner.project_id == arrival.project_id:
            return owner
        # With one entry of that name on each side, a different text is an edit.
        alone = len(namesakes) == 1 == self._survey.names[line.project, line.identity, line.role]
        for local in namesakes:
            free = local.pk not in self._claimed and local.id not in self._survey.ids
            if free and (alone or local.hash == arrival.proposal.hash):
                return local
        return None

    def _add(self, db: Db, new: list[_Arrival]) -> list[tuple[_Arrival, int, str]]:
        added = []
        for (project_id, kind), group in groupby(new, key=lambda a: (a.project_id, a.line.kind)):
            run = list(group)
            proposals = [arrival.proposal for arrival in run]
            ids = writing.add(self._ctx, db, Place(project_id, "", kind), proposals, audited=False)
            added += [(arrival, pk, own) for arrival, (pk, own) in zip(run, ids.items(), strict=True)]
        self._claimed.update(pk for _, pk, _ in added)
        files = {pk: [self._here(a.line, standing.path) for standing in a.line.places] for a, pk, _ in added}
        export.start_unplaced(db, ((a.line.date, a.line.layer, min(files[pk], default=None), pk) for a, pk, _ in added))
        for arrival, pk, _ in added:
            # A file that is here says for itself whether it holds the entry. Otherwise the store keeps it.
            if any(os.path.isabs(path) and os.path.exists(path) for path in files[pk]):
                continue
            for path, standing in zip(files[pk], arrival.line.places, strict=True):
                rank = Rank(standing.rank)
                if os.path.isabs(path):
                    path, rank = merging.CARRIED + path, max(rank, Rank.REMOTE)
                place = placements.place_id(db, Place(arrival.project_id, path, arrival.line.kind, rank))
                export.place(db, [(place, standing.line, pk)])
        return added

    def _here(self, line: EntryLine, path: str) -> str:
        if line.project and path.startswith(f"{line.project}/"):
            return f"{self._targets[line.project].root}{path.removeprefix(line.project)}"
        return path
