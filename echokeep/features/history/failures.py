"""A failure that recurs in several sessions is suggested as a lesson, with what made it pass if that is clear."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from echokeep.features.history import commands
from echokeep.features.history.causes import is_vague, pattern_of
from echokeep.features.history.settings import HistorySettings
from echokeep.features.history.sql import finding, switches
from echokeep.features.history.sql.finding import Action, Failure
from echokeep.memory.context import Context
from echokeep.model.triggers import Trigger
from echokeep.store import suggestions
from echokeep.store.db import Db

KIND = "failure"
# A pass that comes more commands and edits later than this has no clear reason.
_ACTIONS = 12
_MOST_STEPS = 2
_COMMAND_CHARACTERS = 160


class Recurring(NamedTuple):
    pattern: str
    sessions: int
    command: str
    cause: str
    fix: str | None  # completes "It passed ..."

    @property
    def lesson(self) -> str:
        failure = f"{_code(self.command)} fails with {_code(self.cause)}."
        return f"{failure} It passed {self.fix}." if self.fix else failure


def _code(text: str) -> str:
    line = " ".join(text.replace("`", "'").split())
    return f"`{line if len(line) <= _COMMAND_CHARACTERS else line[:_COMMAND_CHARACTERS] + '…'}`"


def fix_after(failed: Action, later: Sequence[Action]) -> str | None:
    """How the same command came to pass, if at most two steps lie between."""
    steps: dict[str, None] = {}
    command = commands.core(failed.text)
    for action in later[:_ACTIONS]:
        same = action.kind == "command" and commands.core(action.text) == command
        if same and action.outcome == "failed":
            steps.clear()  # they did not help
        if action.outcome != "passed":
            continue
        if action.kind == "edit":
            steps |= dict.fromkeys(f"an edit of {_code(path)}" for path in action.text.splitlines())
        elif same or commands.is_variant(failed.text, action.text):
            after = f"after {' and '.join(steps)}" if steps else ""
            how = after if same else f"as {_code(commands.core(action.text))} {after}".strip()
            return how if how and len(steps) <= _MOST_STEPS else None
        elif not commands.only_looks(action.text):
            steps[_code(commands.core(action.text))] = None
    return None


def recurring(db: Db, project_id: int, *, sessions: int) -> Iterator[Recurring]:
    by_pattern: defaultdict[str, dict[int, Failure]] = defaultdict(dict)
    seen = set()
    for failure in finding.failures(db, project_id):
        # A forked session starts with a copy of its parent's failures.
        if failure.key not in seen and not commands.only_looks(failure.command):
            seen.add(failure.key)
            by_pattern[pattern_of(failure.cause)][failure.session] = failure
    actions_of = lru_cache(maxsize=32)(partial(finding.actions, db))
    for pattern, last_of_each in by_pattern.items():
        if len(last_of_each) < sessions:
            continue
        fixes: dict[Failure, str] = {}
        for session, failure in last_of_each.items():
            actions = actions_of(session)
            at = next(number for number, action in enumerate(actions) if action.id == failure.id)
            if fix := fix_after(actions[at], actions[at + 1 :]):
                fixes[failure] = fix
        fix, times = next(iter(Counter(fixes.values()).most_common(1)), (None, 0))
        # Sessions that each got past it in a way of their own show no fix.
        clear = times * 2 > len(fixes) or times >= sessions
        # Only the same fix, more than once, shows that those were the same failure.
        if is_vague(failure.cause) and not (clear and times > 1):
            continue
        example = [failure for failure, how in fixes.items() if how == fix][-1] if clear else failure
        yield Recurring(
            pattern, len(last_of_each), commands.core(example.command), example.cause, fix if clear else None
        )


def suggest(ctx: Context, project_id: int, *, dry_run: bool) -> int:
    """Returns how many suggestions are new."""
    with ctx.store.read() as db:
        found = list(recurring(db, project_id, sessions=ctx.settings.of(HistorySettings).failure_sessions))
        if dry_run or not found:
            return sum(not suggestions.is_known(db, project_id, KIND, each.pattern) for each in found)
    new = 0
    with ctx.store.write() as db:
        # Its history may have been erased since it was read.
        for each in found if project_id in switches.enabled(db) else ():
            reason = f"In {each.sessions} sessions: {each.lesson}"
            details = {"lesson": each.lesson, "trigger": str(Trigger("error", each.pattern))}
            weight = each.sessions * (2 if each.fix else 1)
            new += suggestions.suggest(
                db, project_id, KIND, [], reason, key=each.pattern, at=ctx.timestamp(), details=details, weight=weight
            )
    return new
