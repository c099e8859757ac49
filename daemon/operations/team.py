"""Sharing through a team's server."""

from dataclasses import dataclass

from daemon.app import App
from daemon.dispatch import operation
from echokeep.features.team import address, names, sharing
from echokeep.features.team.conflicts import lost_versions
from echokeep.features.team.sql import team_keys, team_outbox, team_shares
from echokeep.features.team.sync import synchronise
from echokeep.memory import projects
from echokeep.store import projects as project_store


@dataclass
class SharedProject:
    path: str
    name: str
    entries: int
    pending: int
    dead: int
    conflicts: int
    last_sync: str | None
    error: dict[str, str | None] | None


@dataclass
class TeamStatus:
    server: str | None
    projects: list[SharedProject]


def _server(app: App) -> str | None:
    address.require_driver()
    from echokeep.features.team.server import describe

    url = address.load(app.home)
    return describe(url) if url else None


def _shared(app: App, only: list[int] | None) -> list[SharedProject]:
    with app.store.read() as db:
        return [
            SharedProject(
                str(project.path),
                share.name,
                team_keys.count(db, project.id),
                *team_outbox.counts(db, project.id),
                len(lost_versions(db, [project.id])),
                share.synced_at,
                share.problem.as_json() if share.problem else None,
            )
            for share in team_shares.enabled(db)
            if (only is None or share.project_id in only) and (project := project_store.by_id(db, share.project_id))
        ]


def _chosen(app: App, project: str | None) -> list[int] | None:
    return [sharing.require_share(app, projects.require(app, project)).project_id] if project else None


@dataclass
class Initialised:
    server: str | None
    installed: bool


@operation("team.init", catch_up=False)
def initialise(app: App, *, url: str) -> Initialised:
    installed = sharing.initialise(app, url.strip())
    return Initialised(_server(app), installed)


@operation("team.status")
def status(app: App, *, project: str | None = None) -> TeamStatus:
    """As of the last exchange; this does not wait for the server."""
    return TeamStatus(_server(app), _shared(app, [projects.require(app, project).id] if project else None))


@dataclass
class Synced:
    pushed: int
    pulled: int
    requeued: int
    projects: list[SharedProject]


def _sync(app: App, only: list[int] | None, *, repair: bool = False) -> Synced:
    address.require(app.home)
    with app.store.write() as db:
        project_ids = [share.project_id for share in team_shares.enabled(db)] if only is None else only
        requeued = sum(team_outbox.revive(db, project_id) for project_id in project_ids) if repair else 0
    # A running daemon may not have read the latest edit yet.
    app.catch_up(project_ids)
    rounds = synchronise(app, project_ids, eager=True, repair=repair, progress=app.progress)
    if error := next((done.error for done in rounds if done.error), None):
        raise error
    pushed, pulled = sum(done.pushed for done in rounds), sum(done.pulled for done in rounds)
    return Synced(pushed, pulled, requeued, _shared(app, only))


@operation("team.sync", catch_up=False)
def sync(app: App, *, project: str | None = None) -> Synced:
    return _sync(app, _chosen(app, project))


@operation("team.repair", catch_up=False)
def repair(app: App, *, project: str | None = None) -> Synced:
    return _sync(app, _chosen(app, project), repair=True)


@operation("team.enable", catch_up=False)
def enable(app: App, *, project: str, name: str | None = None) -> Synced:
    address.require(app.home)
    given = None if name is None else names.checked(name)
    found = projects.ensure(app, project)
    chosen = given or sharing.name_of(app, found)
    # Entries that git has brought must be known before the same ones are pulled.
    app.catch_up([found.id])
    sharing.enable(app, found, chosen)
    return _sync(app, [found.id])


@dataclass
class Disabled:
    path: str
    name: str
    unsent: int


@operation("team.disable")
def disable(app: App, *, project: str) -> Disabled:
    found = projects.require(app, project)
    share = sharing.disable(app, found)
    with app.store.read() as db:
        return Disabled(str(found.path), share.name, sum(team_outbox.counts(db, found.id)))


@dataclass
class Access:
    name: str
    roles: list[str]


def _set_member(app: App, project: str, name: str | None, role: str, *, member: bool) -> Access:
    address.require(app.home)
    chosen = sharing.name_of(app, projects.require(app, project)) if name is None else names.checked(name)
    return Access(chosen, sharing.set_member(app, chosen, role, member=member))


@operation("team.grant", catch_up=False)
def grant(app: App, *, project: str, role: str, name: str | None = None) -> Access:
    return _set_member(app, project, name, role, member=True)


@operation("team.revoke", catch_up=False)
def revoke(app: App, *, project: str, role: str, name: str | None = None) -> Access:
    return _set_member(app, project, name, role, member=False)
