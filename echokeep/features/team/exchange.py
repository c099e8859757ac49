"""One project's exchange with the server."""

import structlog

from echokeep.features.team import remote
from echokeep.features.team.applying import apply
from echokeep.features.team.outgoing import Source, prepare
from echokeep.features.team.resolution import EntryOffer
from echokeep.features.team.sending import Sent, send
from echokeep.features.team.server import Server
from echokeep.features.team.settings import TeamSettings
from echokeep.features.team.sql import team_outbox, team_shares
from echokeep.features.team.sql.team_outbox import Change
from echokeep.features.team.sql.team_shares import Share
from echokeep.features.team.sync import Progress, Round, backoff
from echokeep.memory.context import Context
from echokeep.store.projects import Project

log = structlog.get_logger()


class Exchange:
    def __init__(
        self, ctx: Context, server: Server, share: Share, project: Project, done: Round, progress: Progress
    ) -> None:
        self._ctx, self._server, self._share, self._project = ctx, server, share, project
        self._done, self._progress = done, progress

    def run(self, head: remote.Head, *, eager: bool, repair: bool) -> None:
        if head.id != self._share.remote or head.seq < self._share.cursor:
            # Another server, or one that was restored from a backup: its numbers are not the ones we read.
            log.warning("team.server_reset", name=self._share.name)
            self._start_over(head.id, renumbered=True)
        elif repair:
            # First catch up, so that nothing which the team has since taken back is offered as new.
            self._pull(head.seq)
            self._start_over(head.id, renumbered=False)
        if head.seq > self._share.cursor:
            self._pull(head.seq)
        self._push(eager=eager)

    def _start_over(self, project: str, *, renumbered: bool) -> None:
        """Offer everything, and read everything."""
        project_id = self._share.project_id
        with self._ctx.store.write() as db:
            team_outbox.add_everything(db, project_id)
            if renumbered:
                team_outbox.forget_seen(db, project_id)
            team_shares.set_cursor(db, project_id, project, 0)
        self._share = self._share._replace(remote=project, cursor=0)

    def _advance(self, cursor: int) -> None:
        with self._ctx.store.write() as db:
            team_shares.set_cursor(db, self._share.project_id, self._share.remote, cursor)
        self._share = self._share._replace(cursor=cursor)

    def _pull(self, goal: int) -> None:
        ctx, start = self._ctx, self._share.cursor
        while not ctx.stopping.is_set():
            with self._server.transaction() as sql:
                rows = remote.after(
                    sql, self._share.remote, self._share.cursor, limit=ctx.settings.of(TeamSettings).batch
                )
            if not rows:
                return
            # Not durable: the cursor commits with the records, so what is lost is read again.
            with ctx.store.write(durable=False) as db:
                apply(ctx, db, self._share, rows)
                self._advance(rows[-1].seq)
            self._done.pulled += len(rows)
            self._progress("Pulling", min(rows[-1].seq, goal) - start, goal - start)

    def _due(self, after: int, limit: int, *, eager: bool) -> list[Change]:
        ctx = self._ctx
        now, longest = None if eager else ctx.clock().timestamp(), ctx.settings.of(TeamSettings).max_backoff_seconds
        with ctx.store.read() as db:
            return team_outbox.due(db, self._share.project_id, after=after, limit=limit, now=now, longest_wait=longest)

    def _push(self, *, eager: bool) -> None:
        ctx, after, handled = self._ctx, 0, 0
        with ctx.store.read() as db:
            total, _ = team_outbox.counts(db, self._share.project_id)
        while not ctx.stopping.is_set() and self._due(after, 1, eager=eager):
            source = Source.of(self._share, self._project, self._server.role)
            with ctx.store.write() as db:
                changes = self._due(after, ctx.settings.of(TeamSettings).batch, eager=eager)
                offers = prepare(ctx, db, source, changes)
            sent = send(ctx, self._server, self._share, offers)
            # Not durable: if this is lost, the batch is sent again and changes nothing.
            with ctx.store.write(durable=False) as db:
                refused = {offer.change.id for offer, _ in sent.refused}
                team_outbox.confirm(db, (change for change in changes if change.id not in refused))
                taken = (offer for offer in offers if isinstance(offer, EntryOffer) and offer.change.id not in refused)
                # An edit made meanwhile starts from a file, so not from a teammate's text that went with a verdict.
                team_outbox.rebase(db, ((o.change, o.text.digest) for o in taken if o.text and o.branch))
                self._note_refusals(sent)
                apply(ctx, db, self._share, sent.rows)
                if sent.written and sent.follows == self._share.cursor:
                    # Nobody else has written, so there is no need to read our own records back.
                    self._advance(max(sent.written))
            self._done.pushed += len(sent.written)
            after, handled = max((change.id for change in changes), default=after), handled + len(changes)
            self._progress("Pushing", min(handled, total), total)

    def _note_refusals(self, sent: Sent) -> None:
        ctx = self._ctx
        with ctx.store.write() as db:
            for offer, error in sent.refused:
                change = offer.change
                dead = change.attempts + 1 >= ctx.settings.of(TeamSettings).attempts
                not_before = ctx.clock().timestamp() + backoff(ctx, change.attempts)
                team_outbox.refuse(db, change, error, not_before=not_before, dead=dead)
                log.warning("team.change_refused", name=self._share.name, kind=change.kind, dead=dead, error=error)
