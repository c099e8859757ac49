"""One round with the server: for each shared project, pull and then push."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import structlog

from echokeep.base.errors import EchokeepError, explain
from echokeep.features.team import address
from echokeep.features.team.settings import TeamSettings
from echokeep.features.team.sql import team_outbox, team_shares
from echokeep.features.team.sql.team_shares import Share
from echokeep.memory.context import Context
from echokeep.store import projects

if TYPE_CHECKING:
    from echokeep.features.team.server import Server

log = structlog.get_logger()

Progress = Callable[[str, int, int], None]
_locks: dict[Path, threading.Lock] = {}


def one_at_a_time(ctx: Context) -> threading.Lock:
    """Records must be stored in the order in which they were read, so one thread exchanges at a time."""
    return _locks.setdefault(ctx.store.path, threading.Lock())


@dataclass
class Round:
    """What was done for one project."""

    project_id: int
    pushed: int = 0
    pulled: int = 0
    error: EchokeepError | None = None


@contextmanager
def session(ctx: Context) -> Iterator["Server"]:
    url = address.require(ctx.home)
    from echokeep.features.team.server import connect

    with connect(url, timeout=ctx.settings.of(TeamSettings).timeout_seconds) as server:
        server.check_version()
        yield server


def backoff(ctx: Context, failures: int) -> float:
    settings = ctx.settings.of(TeamSettings)
    return float(min(settings.backoff_seconds * 2 ** min(failures, 40), settings.max_backoff_seconds))


def synchronise(
    ctx: Context,
    project_ids: Sequence[int] | None = None,
    *,
    eager: bool = False,
    repair: bool = False,
    progress: Progress = lambda label, done, total: None,
) -> list[Round]:
    """A failure is stored with its project and returned. `eager` does not wait for a backoff to end."""
    with one_at_a_time(ctx):
        now, longest = ctx.clock().timestamp(), ctx.settings.of(TeamSettings).max_backoff_seconds
        with ctx.store.read() as db:
            shares = [
                share
                for share in team_shares.enabled(db)
                if (project_ids is None or share.project_id in project_ids)
                and (eager or not now < share.not_before <= now + longest)
            ]
        rounds = {share.project_id: Round(share.project_id) for share in shares}
        waiting = list(shares)
        try:
            if waiting:
                _exchange_all(ctx, waiting, rounds, eager=eager, repair=repair, progress=progress)
        except EchokeepError as error:
            for share in waiting:
                rounds[share.project_id].error = error
        _record(ctx, shares, rounds)
        return list(rounds.values())


def _exchange_all(
    ctx: Context, waiting: list[Share], rounds: dict[int, Round], *, eager: bool, repair: bool, progress: Progress
) -> None:
    """Takes each project off `waiting` once it is dealt with."""
    with session(ctx) as server:
        from echokeep.features.team import remote
        from echokeep.features.team.exchange import Exchange

        with server.transaction() as sql:
            heads = remote.heads(sql, [share.name for share in waiting])
        while waiting and not ctx.stopping.is_set():
            share, done = waiting[0], rounds[waiting[0].project_id]
            with ctx.store.read() as db:
                project = projects.by_id(db, share.project_id)
            try:
                if share.name not in heads:
                    raise remote.not_granted(share.name)
                if project:
                    exchange = Exchange(ctx, server, share, project, done, progress)
                    exchange.run(heads[share.name], eager=eager, repair=repair)
            except Exception as error:
                done.error = explain(error)
                if done.error.code == "INTERNAL_ERROR":
                    log.exception("team.failed", name=share.name, error=done.error.message)
            waiting.pop(0)


def _record(ctx: Context, shares: list[Share], rounds: dict[int, Round]) -> None:
    if not shares or ctx.stopping.is_set():
        return
    with ctx.store.write(durable=False) as db:
        for share in shares:
            done = rounds[share.project_id]
            if done.error:
                not_before = ctx.clock().timestamp() + backoff(ctx, share.failures)
                team_shares.failed(db, share.project_id, done.error, not_before=not_before)
                log.warning("team.waiting", name=share.name, code=done.error.code, error=done.error.message)
                continue
            team_shares.succeeded(db, share.project_id, at=ctx.timestamp())
            if done.pushed or done.pulled or share.error:
                pending, _ = team_outbox.counts(db, share.project_id)
                log.info("team.synced", name=share.name, pushed=done.pushed, pulled=done.pulled, pending=pending)
