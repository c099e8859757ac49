"""Figures for each author and agent, and the chains of fixes that had to be made again. Never stored."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from echokeep.api.beetl import Blame, Figures, Step
from echokeep.base.findings import Finding
from echokeep.features.beetl.formats import Summary
from echokeep.features.beetl.sessions import is_finished
from echokeep.features.beetl.settings import BeetlSettings


def blame(projects: Mapping[str, Iterable[Summary]], settings: BeetlSettings, warnings: list[Finding]) -> Blame:
    """`projects` is keyed by what goes before each id: `SLUG/`, or nothing within one project."""
    sessions: dict[str, Summary] = {}
    earlier: dict[str, str] = {}
    for prefix, summaries in projects.items():
        for session in summaries:
            sessions[prefix + session.id] = session
            if session.refix_of and session.refix_of != session.id:
                earlier[prefix + session.id] = prefix + session.refix_of
    refixed = set(earlier.values())

    def figures(names_of: Callable[[Summary], Iterable[str]]) -> list[Figures]:
        buckets: defaultdict[str, list[str]] = defaultdict(list)
        for key in sorted(sessions):
            for name in names_of(sessions[key]):
                buckets[name].append(key)
        rows = []
        for name, keys in buckets.items():
            done = sum(is_finished(sessions[key].status, settings) for key in keys)
            again = (sum(key in earlier for key in keys), sum(key in refixed for key in keys))
            rows.append(Figures(name, len(keys), len(keys) - done, done, *again, keys))
        return sorted(rows, key=lambda row: (-row.sessions, row.name))

    def step(key: str) -> Step:
        if session := sessions.get(key):
            return Step(key, earlier.get(key), session.title, session.status, session.authors)
        return Step(key, None, None, None, ())

    return Blame(
        len(sessions),
        sum(not session.authors for session in sessions.values()),
        figures(lambda session: session.authors),
        figures(_agent),
        [list(map(step, chain)) for chain in chains(earlier)],
        warnings,
    )


def _agent(session: Summary) -> list[str]:
    return [session.reporter_name or "unnamed"] if (session.reporter_kind or "").lower() == "agent" else []


def chains(earlier: Mapping[str, str]) -> list[list[str]]:
    """Each first fix with all that followed from it, the longest chain first. A circle starts at its lowest id."""
    later: defaultdict[str, list[str]] = defaultdict(list)
    for key in sorted(earlier):
        later[earlier[key]].append(key)
    found: list[list[str]] = []
    placed: set[str] = set()
    for start in sorted(later):
        if start in placed:
            continue
        trail: dict[str, int] = {}
        while start in earlier and start not in trail:
            trail[start] = len(trail)
            start = earlier[start]
        waiting = [min(list(trail)[trail[start] :]) if start in trail else start]
        found.append([])
        while waiting:
            if (key := waiting.pop()) not in placed:
                placed.add(key)
                found[-1].append(key)
                waiting += reversed(later.get(key, ()))
    return sorted(found, key=lambda chain: (-len(chain), chain[0]))
