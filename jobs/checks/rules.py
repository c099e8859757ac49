"""Checks of the rules in instruction files, decision records and Claude Code's memory."""

from collections.abc import Iterator

from echokeep.base.findings import Finding
from echokeep.features.codegraph.rule_ties import RULE_KINDS
from echokeep.features.codegraph.sql import cited
from echokeep.memory.context import Context
from echokeep.model.propose import clean
from echokeep.store import views

_FIX = "Correct or delete the line. If it is right as it stands, confirm it in `echokeep review`."


def stale_rules(ctx: Context) -> Iterator[Finding]:
    with ctx.store.read() as db:
        pks = cited.stale_of_kinds(db, (*RULE_KINDS, "claude"))
        entries, ties = views.load(db, pks), cited.of(db, pks)
    for pk, entry in entries.items():
        for tie in ties.get(pk, ()):
            if tie.problem == "deleted":
                # Only a rule's text is known to start on its entry's line.
                below = entry.content.count("\n", 0, max(entry.content.find(tie.cited), 0))
                line = (entry.line or 1) + (below if entry.kind in RULE_KINDS else 0)
                yield Finding("RULE_STALE", "warning", entry.path, clean(f"line {line}: {tie.reason}"), _FIX, line)


CHECKS = (stale_rules,)
