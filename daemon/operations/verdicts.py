"""Verdicts, requests for them, links and contradictions."""

from dataclasses import dataclass
from typing import Literal

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from echokeep.api.entries import Entry, LinkKind, VerdictKind
from echokeep.api.verdicts import Forgotten, LostVersion
from echokeep.base.errors import usage_error
from echokeep.features.team.conflicts import lost_versions
from echokeep.memory import linking
from echokeep.memory import verdicts as rules
from echokeep.model.propose import clean
from echokeep.store import links, verdicts, views

ConfirmedBy = Literal["terminal", "--yes"]


@dataclass(kw_only=True)
class Judged(Entry):
    same_text: list[str]  # the ids of every entry that the verdict applies to


def _judge(app: App, project: str, entry_id: str, kind: VerdictKind | None, reason: str | None, how: str) -> Judged:
    key = entry_key(app, project, entry_id)
    same = rules.judge(app, key, kind, person=rules.person_at(project), reason=reason, confirmed_by=how)
    with app.store.read() as db:
        return Judged(**vars(views.load(db, [key.pk])[key.pk]), same_text=[other.id for other in same])


@operation("verdict.give")
def give(
    app: App, *, project: str, id: str, kind: VerdictKind, confirmed_by: ConfirmedBy, reason: str | None = None
) -> Judged:
    if kind == "rejected" and not (reason or "").strip():
        raise usage_error("a rejection needs a reason", fix="Pass --reason TEXT.")
    return _judge(app, project, id, kind, reason, confirmed_by)


@operation("verdict.undo")
def undo(app: App, *, project: str, id: str, confirmed_by: ConfirmedBy) -> Judged:
    return _judge(app, project, id, None, None, confirmed_by)


@operation("forget")
def forget(app: App, *, project: str, id: str, confirmed_by: ConfirmedBy) -> Forgotten:
    return rules.forget(app, entry_key(app, project, id), person=rules.person_at(project), confirmed_by=confirmed_by)


@operation("verdict.request")
def request(app: App, *, project: str, id: str, reason: str = "") -> dict[str, object]:
    key = entry_key(app, project, id)
    with app.store.write() as db:
        verdicts.request(db, key.pk, clean(reason), at=app.instant())
    return {"id": key.id, "requested": True}


@operation("verdict.dismiss")
def dismiss(app: App, *, project: str, id: str) -> dict[str, object]:
    key = entry_key(app, project, id)
    with app.store.write() as db:
        verdicts.close_requests(db, [key.pk])
    return {"id": key.id, "requested": False}


@dataclass
class Linked:
    source: str
    kind: LinkKind
    target: str
    changed: bool


@operation("link")
def link(
    app: App, *, project: str, source: str, target: str, kind: LinkKind, remove: bool = False, by_person: bool = False
) -> Linked:
    keys = entry_key(app, project, source), entry_key(app, project, target)
    actor = rules.person_at(project) if by_person else "agent"
    return Linked(keys[0].id, kind, keys[1].id, linking.link(app, *keys, kind, actor=actor, remove=remove))


@dataclass
class Pair:
    a: Entry
    b: Entry


@dataclass
class Conflicts:
    conflicts: list[Pair]
    lost_versions: list[LostVersion]  # edits that lost to a teammate's


@operation("conflicts")
def conflicts(app: App, *, project: str) -> Conflicts:
    project_ids = scope_ids(app, project, "all")
    with app.store.read() as db:
        pairs = links.open_contradictions(db, project_ids)
        entries = views.load(db, [pk for pair in pairs for pk in pair])
        return Conflicts([Pair(entries[a], entries[b]) for a, b in pairs], lost_versions(db, project_ids))


@dataclass(kw_only=True)
class Request(Entry):
    reason: str


@dataclass
class Requests:
    requests: list[Request]


@operation("verdict.requests")
def requests(app: App, *, project: str) -> Requests:
    project_ids = scope_ids(app, project, "all")
    with app.store.read() as db:
        reasons = verdicts.requests(db, project_ids)
        return Requests(
            [Request(**vars(entry), reason=reasons[pk]) for pk, entry in views.load(db, list(reasons)).items()]
        )
