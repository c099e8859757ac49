"""What changed between two checkpoints."""

from collections.abc import Callable, Iterator

from echokeep.features.levelsets.checkpoint import CHANGES, FLAGS, MADE, ROSTER, SIGNALS, UNRESOLVED, Fact

_ADDED = {MADE: "made", UNRESOLVED: "newly unresolved:", SIGNALS: "new signal:", FLAGS: "new flag:"}
_DROPPED = {MADE: "no longer lists", UNRESOLVED: "no longer unresolved:"}


def changes(before: list[Fact], now: list[Fact], still_public: Callable[[Fact], bool]) -> list[Fact]:
    """A line that went may have gone off the record, so it is quoted only if `still_public` says so."""
    lines = [*_roster(before, now), *_added(before, now), *_dropped(before, now, still_public)]
    return list(dict.fromkeys(Fact(CHANGES, fact.who, text, fact.source) for fact, text in lines))


def _members(facts: list[Fact]) -> dict[str, Fact]:
    return {fact.who: fact for fact in facts if fact.section == ROSTER}


def _roster(before: list[Fact], now: list[Fact]) -> Iterator[tuple[Fact, str]]:
    old, new = _members(before), _members(now)
    for who, fact in new.items():
        if who not in old:
            yield fact, "joined"
            continue
        if fact.source != old[who].source:
            yield fact, "has a new report"
        if fact.text != old[who].text:
            yield fact, f"is now {fact.text}"
    yield from ((fact._replace(who="A conversation"), "left the roster") for who, fact in old.items() if who not in new)


def _added(before: list[Fact], now: list[Fact]) -> Iterator[tuple[Fact, str]]:
    known = {fact[:3] for fact in before}
    for fact in now:
        if fact.section in _ADDED and fact[:3] not in known:
            yield fact, f"{_ADDED[fact.section]} {fact.text}"


def _dropped(before: list[Fact], now: list[Fact], still_public: Callable[[Fact], bool]) -> Iterator[tuple[Fact, str]]:
    kept, members = {fact[:3] for fact in now}, _members(now)
    open_signals = {fact.source for fact in now if fact.section == SIGNALS}
    flags = {(fact.who, _without_files(fact)) for fact in now if fact.section == FLAGS}
    for fact in before:
        if fact.section == SIGNALS and fact.source not in open_signals:
            yield fact._replace(who="A signal"), "is no longer open"
        if fact[:3] in kept or not (member := members.get(fact.who)):
            continue
        if fact.section == FLAGS and (fact.who, _without_files(fact)) not in flags:
            yield member, f"no longer flagged: {_without_files(fact)}"
        elif fact.section in _DROPPED and still_public(fact):
            yield member, f"{_DROPPED[fact.section]} {fact.text}"
        elif fact.section in _DROPPED:
            yield member, f"took something out of {fact.section}"


def _without_files(flag: Fact) -> str:
    return flag.text.partition(": `")[0]
