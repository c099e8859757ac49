"""Marking the entries whose code has changed. A project with no new commit and no new entry costs a few stats."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from echokeep.features.codegraph import repository
from echokeep.features.codegraph.citations import Anchors
from echokeep.features.codegraph.drift import Drift
from echokeep.features.codegraph.mentions import Mentions, mentions
from echokeep.features.codegraph.parser import Parser
from echokeep.features.codegraph.rule_ties import RULE_KINDS, RuleTies, is_rule_tie
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.features.codegraph.sql import cited as citations
from echokeep.features.codegraph.sql.cited import Checked, Citing, Tie
from echokeep.features.codegraph.versions import Versions
from echokeep.memory.context import Context
from echokeep.memory.per_project import each_project
from echokeep.model.propose import clean
from echokeep.store import audit, projects
from echokeep.store.db import Db
from echokeep.store.projects import Project

_PAGE = 200
_LOCKS: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


@dataclass
class Tally:
    tied: int = 0
    marked: set[int] = field(default_factory=set)
    cleared: set[int] = field(default_factory=set)


class _Code:
    """One project's code. Nothing is read, and no process is started, before it is needed."""

    def __init__(self, ctx: Context, project: Project, stack: ExitStack) -> None:
        self._settings, self._project, self._stack = ctx.settings.of(CodeSettings), project, stack
        self._anchors: dict[Path, Anchors] = {}
        self.versions = Versions(project.path, self._settings, self._parser(project.path))
        self.rules = RuleTies(project.path, self._settings)

    def _parser(self, checkout: Path) -> Parser:
        return self._stack.enter_context(Parser(checkout, self._settings))

    @cached_property
    def head(self) -> str | None:
        return repository.head(self._project.path)

    @cached_property
    def tree(self) -> dict[str, str]:
        return repository.tree(self._project.path, self.head)

    def ties(self, entry: Citing, cited: Mentions) -> list[Tie]:
        if entry.kind in RULE_KINDS or not (cited.places or cited.names):
            return []
        checkout = self._project.checkout_of(Path(entry.place or ""))
        checkout = checkout if checkout == self._project.path or checkout.is_dir() else self._project.path
        if checkout not in self._anchors:
            self._anchors[checkout] = Anchors(checkout, self.versions, self._parser(checkout), lambda: self.tree)
        return [tie._replace(body=entry.body) for tie in self._anchors[checkout].ties(cited)]


@contextmanager
def _opened(ctx: Context, project: Project) -> Iterator[_Code]:
    with _LOCKS[project.path], ExitStack() as stack:
        yield _Code(ctx, project, stack)


def _stamp_if_due(root: Path | str, last: str | None, *, has_unresolved: bool) -> str | None:
    stamp = repository.head_stamp(root)
    return stamp if has_unresolved or stamp != last else None


def due(ctx: Context) -> list[Project]:
    """The projects in which `check` has something to do."""
    with ctx.store.read() as db:
        check_statuses = citations.check_statuses(db)
    moved = [
        pk
        for pk, root, has_unresolved, last in check_statuses
        if _stamp_if_due(root, last, has_unresolved=has_unresolved)
    ]
    with ctx.store.read() as db:
        return [project for pk in moved if (project := projects.by_id(db, pk))]


def check(ctx: Context, project: Project, *, dry_run: bool = False) -> Tally:
    """Follow the project's ties to its latest commit, then tie its new and edited entries."""
    tally = Tally()
    with ctx.store.read() as db:
        has_ties, has_unresolved, last = citations.check_status(db, project.id)
    stamp = (
        _stamp_if_due(project.path, last.stamp, has_unresolved=has_unresolved) if has_ties or has_unresolved else None
    )
    if stamp is None:
        return tally
    with _opened(ctx, project) as code:
        _follow(ctx, project, code, stamp, tally, dry_run=dry_run)
        _tie(ctx, project, code, tally, dry_run=dry_run)
    return tally


def check_all(ctx: Context) -> None:
    """Bring every project's marks up to date, for a person who is about to read them."""
    with ctx.store.read() as db:
        registered = projects.registered(db)

    def thoroughly(project: Project) -> None:
        check(ctx, project)
        recheck_rules(ctx, project)

    each_project(ctx, "stale", registered, thoroughly, dry_run=False)


def _follow(ctx: Context, project: Project, code: _Code, stamp: str, tally: Tally, *, dry_run: bool) -> None:
    with ctx.store.read() as db:
        has_ties, _, last = citations.check_status(db, project.id)
    if stamp == last.stamp:
        return
    if has_ties and code.head and code.head != last.commit:
        drift = Drift(
            project.path, last.commit, code.head, code.tree, code.versions, ctx.settings.of(CodeSettings).stale_below
        )
        with ctx.store.read() as db:
            paths = citations.paths(db, project.id)
        # An entry is judged once all its ties are followed, so that its mark does not flicker.
        changed: dict[tuple[int, str], Tie] = {}
        for path in paths:
            if ctx.stopping.is_set():
                return
            with ctx.store.read() as db:
                ties = citations.at(db, project.id, path)
            changed |= {
                (pk, tie.cited): now
                for pk, kind, tie in ties
                if not is_rule_tie(kind, tie) and (now := drift.follow(tie)) != tie
            }
        entries = sorted({pk for pk, _ in changed})
        for start in range(0, len(entries), _PAGE):
            with ctx.store.read() as db:
                stored = citations.of(db, entries[start : start + _PAGE])
            page = {pk: [changed.get((pk, tie.cited), tie) for tie in ties] for pk, ties in stored.items()}
            with ctx.store.read() if dry_run else ctx.store.write(durable=False) as db:
                _settle(ctx, db, project, page, tally, dry_run=dry_run)
        with ctx.store.read() as db:
            rules = citations.tied_rules(db, project.id, RULE_KINDS)
        _follow_rules(ctx, project, code, rules, tally, dry_run=dry_run)
    if not dry_run and not ctx.stopping.is_set():
        with ctx.store.write(durable=False) as db:
            citations.set_checked(db, project.id, Checked(code.head or last.commit, stamp))


def _follow_rules(ctx: Context, project: Project, code: _Code, pks: list[int], tally: Tally, *, dry_run: bool) -> None:
    for start in range(0, len(pks), _PAGE):
        if ctx.stopping.is_set():
            return
        with ctx.store.read() as db:
            page = pks[start : start + _PAGE]
            entries, stored = citations.citing(db, page), citations.of(db, page)
        followed = code.rules.ties(entries, stored, are_new=False)
        now = {
            entry.pk: _joined(followed[entry.pk], [t for t in stored[entry.pk] if not is_rule_tie(entry.kind, t)])
            for entry in entries
        }
        if changed := {pk: ties for pk, ties in now.items() if ties != stored[pk]}:
            with ctx.store.read() if dry_run else ctx.store.write(durable=False) as db:
                _settle(ctx, db, project, changed, tally, dry_run=dry_run)


def _joined(*ties: list[Tie]) -> list[Tie]:
    return sorted({tie.cited: tie for some in ties for tie in some}.values())


def recheck_rules(ctx: Context, project: Project) -> None:
    """Clear the marks of rules whose file, task or symbol is back, even if that is not committed yet."""
    with ctx.store.read() as db:
        marked = citations.tied_rules(db, project.id, RULE_KINDS, only_broken=True)
    if marked and repository.head_stamp(project.path):
        with _opened(ctx, project) as code:
            _follow_rules(ctx, project, code, marked, Tally(), dry_run=False)


def _tie(ctx: Context, project: Project, code: _Code, tally: Tally, *, dry_run: bool) -> None:
    after = 0
    while not ctx.stopping.is_set():
        with ctx.store.read() as db:
            entries = citations.unresolved(db, project.id, after=after, limit=_PAGE)
            stored = citations.of(db, [entry.pk for entry in entries])
        if not entries:
            return
        after = entries[-1].pk
        named = code.rules.ties(entries, stored, are_new=True)
        page = {entry.pk: _joined(named[entry.pk], _retied(code, entry, stored.get(entry.pk, []))) for entry in entries}
        with ctx.store.read() if dry_run else ctx.store.write(durable=False) as db:
            current = list(page) if dry_run else citations.take_untied(db, entries)
            fresh = {pk: page[pk] for pk in current if page[pk] != stored.get(pk, [])}
            tally.tied += sum(map(bool, fresh.values()))
            _settle(ctx, db, project, fresh, tally, dry_run=dry_run)


def _retied(code: _Code, entry: Citing, old: list[Tie]) -> list[Tie]:
    """A new body is about the code as it is now. What it still cites and is not there keeps its old tie."""
    ties = {tie.cited: tie for tie in code.ties(entry, mentions(entry.text))}
    for tie in (tie for tie in old if not is_rule_tie(entry.kind, tie)):
        written = (tie.cited.partition(":")[0], tie.cited.rpartition(".")[2])
        still_cited = written[tie.kind in ("symbol", "word") and ":" not in tie.cited] in entry.text.replace("\\", "/")
        if still_cited and (tie.body == entry.body or tie.cited not in ties):
            ties[tie.cited] = tie
    return sorted(ties.values())


def _reason(ties: list[Tie]) -> str | None:
    # A deleted file explains what was in it.
    gone = {tie.path for tie in ties if tie.kind == "file" and tie.problem == "deleted"}
    reasons = sorted({tie.reason for tie in ties if tie.reason and (tie.kind == "file" or tie.path not in gone)})
    more = f" (and {len(reasons) - 2} more)" if len(reasons) > 2 else ""
    return clean("; ".join(reasons[:2]) + more) if reasons else None


def _settle(
    ctx: Context,
    db: Db,
    project: Project,
    ties: dict[int, list[Tie]],
    tally: Tally,
    *,
    dry_run: bool = False,
    actor: str = "daemon",
) -> None:
    """Store these entries' ties, and set or clear their marks."""
    for pk, entry_id, old in citations.marks(db, list(ties)):
        new = _reason(ties[pk])
        if new != old:
            (tally.marked if new else tally.cleared).add(pk)
        if dry_run:
            continue
        citations.replace(db, project.id, pk, ties[pk])
        if new != old:
            citations.set_mark(db, pk, new)
            states = ("stale" if old else "current", "stale" if new else "current")
            audit.record(db, [audit.Change(project.id, entry_id, "code", *states, actor, new)], at=ctx.timestamp())


def confirm(ctx: Context, project: Project, pk: int, *, actor: str) -> None:
    """A person says that the entry still holds: tie it to the code as it is now, and drop what is gone."""
    check(ctx, project)
    with _opened(ctx, project) as code:
        with ctx.store.read() as db:
            entries, old = citations.citing(db, [pk]), citations.of(db, [pk]).get(pk, [])
        for entry in entries:
            # The text still has the old name of a file that has moved.
            moved = {tie.cited: tie.path for tie in old if tie.kind in ("file", "folder")}
            cited = mentions(entry.text)
            places = [place._replace(path=moved.get(place.path, place.path)) for place in cited.places]
            fresh = code.ties(entry, Mentions(places, cited.names)) if old else []
            # Line numbers in the text may have shifted since, so lines that still fit keep their tie.
            ties = {tie.cited: tie for tie in (*fresh, *(tie for tie in old if not tie.problem))}
            with ctx.store.write() as db:
                _settle(ctx, db, project, {pk: sorted(ties.values())}, Tally(), actor=actor)
