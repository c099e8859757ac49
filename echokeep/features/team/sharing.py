"""Choosing the server, and the projects that are shared through it."""

import structlog

from echokeep.base.errors import EchokeepError
from echokeep.features.team import address, names
from echokeep.features.team.settings import TeamSettings
from echokeep.features.team.sql import team_keys, team_lost, team_outbox, team_shares
from echokeep.features.team.sql.team_shares import Share
from echokeep.features.team.sync import one_at_a_time, session
from echokeep.memory.context import Context
from echokeep.memory.states import recompute_state
from echokeep.store import audit, placements
from echokeep.store.projects import Project

log = structlog.get_logger()


def initialise(ctx: Context, url: str) -> bool:
    """Use this server from now on. True if its schema had to be created or upgraded."""
    address.require_driver()
    from echokeep.features.team.server import connect

    with one_at_a_time(ctx), connect(url, timeout=ctx.settings.of(TeamSettings).timeout_seconds) as server:
        installed = server.install()
        address.save(ctx.home, url)
    return installed


def name_of(ctx: Context, project: Project) -> str:
    """The name that it is or was shared under, else the one that its git remote gives."""
    with ctx.store.read() as db:
        share = team_shares.get(db, project.id)
    return share.name if share else names.from_remote(project.path)


def require_share(ctx: Context, project: Project) -> Share:
    with ctx.store.read() as db:
        share = team_shares.get(db, project.id)
    if share and share.enabled:
        return share
    fix = "Run `echokeep team enable` to share it."
    raise EchokeepError("TEAM_NOT_SHARED", "the project is not shared", fix=fix, path=project.path)


def enable(ctx: Context, project: Project, name: str) -> None:
    """Harmless twice."""
    with one_at_a_time(ctx):
        with ctx.store.read() as db:
            old = team_shares.get(db, project.id)
        if old and old.enabled and old.name != name:
            raise EchokeepError(
                "TEAM_ALREADY_SHARED",
                f"the project is shared as `{old.name}`",
                fix="Run `echokeep team disable` first.",
                path=project.path,
            )
        with session(ctx) as server, server.transaction() as sql:
            from echokeep.features.team import access

            remote = access.project_id(sql, name)
        if old and old.enabled:
            return
        if old:
            _release_all(ctx, old)  # in case `disable` was cut short
        with ctx.store.write() as db:
            if old and old.name == name:
                team_shares.set_enabled(db, project.id, on=True)
                team_shares.set_cursor(db, project.id, old.remote, 0)
            else:
                team_shares.start(db, project.id, name, remote)
                team_outbox.add_everything(db, project.id)
            audit.record(db, [audit.Change(project.id, f"team:{name}", "sharing", "off", "on")], at=ctx.timestamp())
    log.info("team.enabled", project=str(project.path), name=name)


def disable(ctx: Context, project: Project) -> Share:
    """Stop sending and fetching, and drop the teammates' entries. The outbox goes on noting what changes."""
    with one_at_a_time(ctx):
        share = require_share(ctx, project)
        with ctx.store.write() as db:
            team_shares.set_enabled(db, project.id, on=False)
            team_lost.drop_project(db, project.id)
            audit.record(db, [audit.Change(project.id, share.place.path, "sharing", "on", "off")], at=ctx.timestamp())
        _release_all(ctx, share)
    log.info("team.disabled", project=str(project.path), name=share.name)
    return share


def _release_all(ctx: Context, share: Share) -> None:
    from echokeep.features.team.pull import ACTOR, release

    while True:
        with ctx.store.write() as db, team_shares.applying(db, share.project_id):
            place = placements.place_id(db, share.place)
            held = team_keys.by_pk(db, team_keys.standing_in(db, place, limit=ctx.settings.of(TeamSettings).batch))
            if not held:
                placements.drop_if_empty(db, place)
                return
            recompute_state(ctx, db, release(ctx, db, share, list(held.values()), erase=False), actor=ACTOR)


def set_member(ctx: Context, name: str, role: str, *, member: bool) -> list[str]:
    """Returns the roles that are granted the project afterwards."""
    with session(ctx) as server, server.transaction() as sql:
        from echokeep.features.team import access

        roles = access.set_member(sql, name, role, member=member)
    log.info("team.access_changed", name=name, role=role, granted=member)
    return roles
