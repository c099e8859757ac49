"""What the memory holds, how it is used, and what happened to it."""

from datetime import date, timedelta
from typing import get_args

from daemon.app import App
from daemon.arguments import entry_key, scope_ids
from daemon.dispatch import operation
from echokeep.api.activity import WEEKS, DeliveryWeek, GetStats, GetSummary, GetTrail, Stats, Summary, Trail, Week
from echokeep.api.entries import Layer, Scope, State, Tier
from echokeep.base.errors import EchokeepError
from echokeep.features.deliveries import sql as deliveries
from echokeep.store import activity, audit, views
from echokeep.store.views import Filter


def _with_zeros(counts: dict[str, int], names: object) -> dict[str, int]:
    return dict.fromkeys(get_args(names), 0) | counts


def _mondays(today: date, weeks: int) -> list[date]:
    return [today - timedelta(days=today.weekday(), weeks=back) for back in reversed(range(weeks))]


def _in_week(by_day: dict[str, int], monday: date) -> int:
    return sum(by_day.get((monday + timedelta(days=day)).isoformat(), 0) for day in range(7))


@operation()
def stats(app: App, request: GetStats) -> Stats:
    which, mondays = Filter(scope_ids(app, request.project, request.scope)), _mondays(app.today(), request.weeks)
    with app.store.read() as db:
        layers, tiers, roles = (views.count_by(db, which, column) for column in ("layer", "tier", "role"))
        states, use = activity.states(db, which.project_ids), activity.use(db, which)
        written = activity.entries_by_day(db, which, "date", since=mondays[0].isoformat())
        used = activity.entries_by_day(db, which, "last_access", since=mondays[0].isoformat())
        told, stops = (deliveries.by_day(db, which.project_ids, stopped=stopped) for stopped in (False, True))
        counts = deliveries.counts_in(db, which.project_ids)
    entries = sum(layers.values())
    return Stats(
        entries,
        _with_zeros(layers, Layer),
        _with_zeros(tiers, Tier),
        roles,
        _with_zeros(states, State),
        use.never_used,
        round(use.never_used / entries, 4) if entries else 0.0,
        use.accesses,
        use.injections,
        use.verified,
        [Week(monday.isoformat(), _in_week(written, monday), _in_week(used, monday)) for monday in mondays],
        counts,
        [DeliveryWeek(monday.isoformat(), _in_week(told, monday), _in_week(stops, monday)) for monday in mondays],
    )


@operation()
def summary(app: App, request: GetSummary) -> Summary:
    which, mondays = Filter(scope_ids(app, request.project, "project")), _mondays(app.today(), WEEKS)
    with app.store.read() as db:
        layers = views.count_by(db, which, "layer")
        written, verified = activity.written_and_verified(db, which, since=mondays[0].isoformat())
        told, stops = (deliveries.by_day(db, which.project_ids, stopped=stopped) for stopped in (False, True))
        counts = deliveries.counts_in(db, which.project_ids)
    return Summary(
        sum(layers.values()),
        layers.get("archival", 0),
        verified,
        counts,
        [monday.isoformat() for monday in mondays],
        *([_in_week(by_day, monday) for monday in mondays] for by_day in (written, told, stops)),
    )


def _subject(app: App, project: str, entry_id: str, scope: Scope) -> str:
    try:
        return entry_key(app, project, entry_id, scope).id
    except EchokeepError:
        # The trail outlives an entry that was forgotten.
        prefix, project_ids = entry_id.strip().lower(), scope_ids(app, project, scope)
        with app.store.read() as db:
            found = activity.subjects(db, prefix, project_ids) if len(prefix) >= 4 and prefix.isalnum() else []
        if len(found) != 1:
            raise
        return found[0]


@operation()
def trail(app: App, request: GetTrail) -> Trail:
    if request.id is None:
        project_ids = scope_ids(app, request.project, request.scope or "project")
        with app.store.read() as db:
            events = [event for pk in project_ids for event in audit.latest(db, pk, limit=request.limit + 1)]
        events.sort(key=lambda event: event.at)
    else:
        subject = _subject(app, request.project, request.id, request.scope or "all")
        with app.store.read() as db:
            events = audit.history(db, subject)
    return Trail(events[-request.limit :], len(events) > request.limit)
