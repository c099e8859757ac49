"""A few lines that tell a new session where the last one on its branch stopped."""

from datetime import timedelta
from pathlib import Path

from echokeep.features.history import commands
from echokeep.features.history.branches import branch_of
from echokeep.features.history.clients.values import moment
from echokeep.features.history.settings import HistorySettings
from echokeep.features.history.sql import finding, summaries, switches
from echokeep.features.history.sql.finding import Action, Session
from echokeep.features.history.sql.summaries import Summary
from echokeep.memory.context import Context
from echokeep.search.snippets import Snippets
from echokeep.store.db import Db
from echokeep.store.projects import Project

_SUMMARY_CHARACTERS = 600
_MESSAGE_CHARACTERS = 280
_FILES = 8
_FAILURES = 2
# A command that failed before these, and was never tried again, was given up rather than left failing.
_LAST_ACTIONS = 30


def _brief(text: str, width: int) -> str:
    return Snippets([]).of(text, width)


def note_summary(ctx: Context, checkout: Path, entry_id: str) -> None:
    with ctx.store.write() as db:
        summaries.note(db, entry_id, branch_of(checkout), at=moment(ctx.clock()))


def still_failing(actions: list[Action]) -> list[Action]:
    """The latest first."""
    failing: dict[str, Action] = {}
    for action in actions[-_LAST_ACTIONS:]:
        if action.kind != "command" or commands.only_looks(action.text):
            continue
        if action.outcome == "passed":
            failing = {key: each for key, each in failing.items() if not commands.is_variant(each.text, action.text)}
        elif action.outcome == "failed":
            failing[commands.core(action.text)] = action
    return sorted(failing.values(), key=actions.index, reverse=True)


def _account(db: Db, session: Session, summary: Summary | None) -> list[str]:
    if summary:
        lines = [f"Its summary: {_brief(summary.text, _SUMMARY_CHARACTERS)}"]
    else:
        request, answer = (finding.message(db, session.pk, who, last=True) for who in ("person", "agent"))
        lines = [f"Last request: {_brief(request.text, _MESSAGE_CHARACTERS)}"] if request else []
        if answer and not (request and request.at > answer.at):
            lines.append(f"Last answer: {_brief(answer.text, _MESSAGE_CHARACTERS)}")
    if files := finding.edited_files(db, session.pk):
        more = f", and {len(files) - _FILES} more" if len(files) > _FILES else ""
        lines.append(f"Edited: {_brief(', '.join(files[:_FILES]), _MESSAGE_CHARACTERS)}{more}")
    for action in still_failing(finding.actions(db, session.pk))[:_FAILURES]:
        error = f": {_brief(action.cause or action.error, 120)}" if action.error else ""
        lines.append(f"Still failing: `{_brief(commands.core(action.text), 80)}`{error}")
    return lines


def _block(heading: str, lines: list[str]) -> str:
    return "\n  ".join([heading, *lines]) if lines else ""


def accounts(ctx: Context, project: Project, checkout: Path, session: str, *, compacted: bool) -> list[str]:
    """Of the last session on the checkout's branch and, first, after a compaction, of this one so far."""
    days = ctx.settings.of(HistorySettings).pick_up_days
    if not days:
        return []
    since, branch = moment(ctx.clock() - timedelta(days=days)), branch_of(checkout)
    found = []
    with ctx.store.read() as db:
        on = project.id in switches.enabled(db)
        for own in finding.sessions_starting(db, project.id, session) if on and compacted and session else ():
            if own.name == session:
                found.append(_block("This session, before it was compacted:", _account(db, own, None)))
        last = finding.last_session(db, project.id, branch, other_than=session) if on else None
        last = last if last and last.ended_at >= since else None
        # A summary from before the last session began is another one's.
        summary = next(
            iter(summaries.on_branch(db, project.id, branch, since=last.started_at if last else since)), None
        )
        where = f"The last session{f' on {branch}' if branch else ''}"
        if last:
            heading = f"{where} ({last.ended_at[:10]}, {last.client}, {last.name}):"
            found.append(_block(heading, _account(db, last, summary)))
        elif summary:
            found.append(
                _block(f"{where} ({summary.at[:10]}):", [f"Its summary: {_brief(summary.text, _SUMMARY_CHARACTERS)}"])
            )
    return list(filter(None, found))
