"""One round: the entries that are new or changed are compared, a page at a time, and end dates are checked."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from pathlib import Path

from echokeep.base.git import git_line
from echokeep.memory.context import Context
from echokeep.model.end_dates import end_date
from echokeep.services.consolidation.comparison import RULE_FILES, Comparer, Match, Remembered
from echokeep.services.consolidation.from_the_record import suggest_what_is_due
from echokeep.services.consolidation.suggesting import Suggester
from echokeep.store import comparing, projects, suggestions
from echokeep.store.comparing import Note
from echokeep.store.db import Db
from echokeep.store.projects import GLOBAL

PAGE = 100
_MODEL_SECONDS = 60


@dataclass
class Tally:
    compared: int = 0
    made: Counter[str] = field(default_factory=Counter)


@dataclass
class _Noticed:
    notes: list[Note]
    matches: list[Match] = field(default_factory=list)
    shared: list[list[Note]] = field(default_factory=list)

    def add(self, page: "_Noticed") -> None:
        """Without the entries about which there is nothing to say."""
        self.notes += filter(_ends, page.notes)
        self.matches += page.matches
        self.shared += page.shared


class _TrialOver(Exception):
    pass


@lru_cache(maxsize=256)
def _first_commit(root: Path) -> str | None:
    return git_line(root, "rev-list", "--first-parent", "--max-parents=0", "HEAD")


def _is_another_repository(ctx: Context, a: Note, b: Note) -> bool:
    """Two clones of one repository hold the same lessons, and learned them once."""
    with ctx.store.read() as db:
        both = [projects.by_id(db, note.project_id) for note in (a, b)]
    first, second = (project and _first_commit(project.path) for project in both)
    return all(both) and not (first and first == second)


def _shared_with(ctx: Context, comparer: Comparer, note: Note) -> list[Note]:
    """What other projects learned too, unless it is global already. A rule file is no lesson learned."""
    if note.project_id == GLOBAL or note.kind in RULE_FILES:
        return []
    alike = comparer.repeats_elsewhere(note, None)
    others = [other for other in alike if other.kind not in RULE_FILES and _is_another_repository(ctx, note, other)]
    return others if others and not comparer.repeats_elsewhere(note, GLOBAL) else []


def _notice(ctx: Context, pks: list[int], model_wait: float, remembered: Remembered | None = None) -> _Noticed:
    """A round, which has something `remembered`, is background work."""
    comparer = Comparer(ctx, model_wait=model_wait, remembered=remembered)
    with ctx.store.read() as db:
        noticed = _Noticed(list(comparing.notes(db, pks).values()))
        several = projects.count(db) > 1
    for note in noticed.notes:
        if note.is_lesson and not note.archival and not ctx.stopping.is_set():
            if remembered:
                ctx.requests.give_way()
            noticed.matches += comparer.matches(note)
            if several and (others := _shared_with(ctx, comparer, note)):
                noticed.shared.append([note, *others])
    return noticed


def _store(ctx: Context, db: Db, noticed: _Noticed, made: Counter[str]) -> None:
    groups = [*([match.old, match.new] for match in noticed.matches), *noticed.shared, noticed.notes]
    current = comparing.unchanged(db, (note for group in groups for note in group))
    suggester = Suggester(ctx, db, made)
    # An entry that is active again is no longer a rejection that others could reword.
    lifted = (each for each in suggestions.about(db, current) if (each.kind, each.state) == ("rejected", "open"))
    suggestions.withdraw(db, [each.pk for each in lifted if len(each.entries) > 1])
    # Reversals first, so that no group of repeats takes in both sides of one.
    for match in sorted(noticed.matches, key=lambda match: match.judgement.relation == "repeat"):
        if {match.old.pk, match.new.pk} <= current:
            suggester.pair(match)
    for group in noticed.shared:
        if all(note.pk in current for note in group):
            suggester.shared(group)
    comparing.mark(db, ((note, _ends(note)) for note in noticed.notes if note.pk in current))


def _ends(note: Note) -> str | None:
    return end_date(note.title, note.content, note.tags.splitlines(), date.fromisoformat(note.date))


def consolidate_entries(ctx: Context, pks: list[int], *, model_wait: float = _MODEL_SECONDS) -> None:
    """These entries now, such as one that was just saved."""
    noticed = _notice(ctx, pks, model_wait)
    with ctx.store.write(durable=False) as db:
        _store(ctx, db, noticed, Counter())


def consolidate(
    ctx: Context,
    project_ids: Sequence[int] | None = None,
    *,
    only_embedded: bool = False,
    dry_run: bool = False,
    progress: Callable[[int], None] = lambda done: None,
) -> Tally:
    """With `only_embedded`, entries that the model has not read yet are left for a later round."""
    tally, after, trial, remembered = Tally(), 0, _Noticed([]), Remembered(ctx.store)
    while True:
        with ctx.store.read() as db:
            page = comparing.waiting(db, project_ids, only_embedded=only_embedded, after=after, limit=PAGE)
        if not page:
            break
        noticed = _notice(ctx, page, _MODEL_SECONDS, remembered)
        if ctx.stopping.is_set():
            return tally
        if dry_run:
            trial.add(noticed)
        else:
            with ctx.store.write(durable=False) as db:
                _store(ctx, db, noticed, tally.made)
        tally.compared, after = tally.compared + len(page), page[-1]
        progress(tally.compared)
    if not dry_run:
        suggest_what_is_due(ctx, project_ids, tally.made)
        return tally
    # A dry run stores what all pages noticed, so that nothing is counted twice, and rolls that back.
    with suppress(_TrialOver), ctx.store.write(durable=False) as db:
        _store(ctx, db, trial, tally.made)
        suggest_what_is_due(ctx, project_ids, tally.made)
        raise _TrialOver
    return tally
