"""Sharing through a team's server."""

from daemon.app import App
from daemon.dispatch import operation
from echokeep.api.team import (
    Access,
    Disabled,
    DisableSharing,
    EnableSharing,
    GetTeamStatus,
    Grant,
    Initialised,
    InitialiseTeam,
    RepairTeam,
    Revoke,
    SharedProject,
    Synced,
    SyncTeam,
    TeamStatus,
)
from echokeep.features.team import address, names, sharing
from echokeep.features.team.conflicts import lost_versions
from echokeep.features.team.sql import team_keys, team_outbox, team_shares
from echokeep.features.team.sync import synchronise
from echokeep.memory import projects
from echokeep.store import projects as project_store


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


@operation(catch_up=False)
def initialise(app: App, request: InitialiseTeam) -> Initialised:
    installed = sharing.initialise(app, request.url.strip())
    return Initialised(_server(app), installed)


@operation()
def status(app: App, request: GetTeamStatus) -> TeamStatus:
    """As of the last exchange; this does not wait for the server."""
    return TeamStatus(
        _server(app), _shared(app, [projects.require(app, request.project).id] if request.project else None)
    )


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


@operation(catch_up=False)
def sync(app: App, request: SyncTeam) -> Synced:
    return _sync(app, _chosen(app, request.project))


@operation(catch_up=False)
def repair(app: App, request: RepairTeam) -> Synced:
    return _sync(app, _chosen(app, request.project), repair=True)


@operation(catch_up=False)
def enable(app: App, request: EnableSharing) -> Synced:
    address.require(app.home)
    given = None if request.name is None else names.checked(request.name)
    found = projects.ensure(app, request.project)
    chosen = given or sharing.name_of(app, found)
    # Entries that git has brought must be known before the same ones are pulled.
    app.catch_up([found.id])
    sharing.enable(app, found, chosen)
    return _sync(app, [found.id])


@operation()
def disable(app: App, request: DisableSharing) -> Disabled:
    found = projects.require(app, request.project)
    share = sharing.disable(app, found)
    with app.store.read() as db:
        return Disabled(str(found.path), share.name, sum(team_outbox.counts(db, found.id)))


def _set_member(app: App, project: str, name: str | None, role: str, *, member: bool) -> Access:
    address.require(app.home)
    chosen = sharing.name_of(app, projects.require(app, project)) if name is None else names.checked(name)
    return Access(chosen, sharing.set_member(app, chosen, role, member=member))


@operation(catch_up=False)
def grant(app: App, request: Grant) -> Access:
    return _set_member(app, request.project, request.name, request.role, member=True)


@operation(catch_up=False)
def revoke(app: App, request: Revoke) -> Access:
    return _set_member(app, request.project, request.name, request.role, member=False)
