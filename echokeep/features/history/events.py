"""Records become events: one for each message, and one for each call together with how it ended."""

import os
from collections import defaultdict
from datetime import timedelta
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from echokeep.api.history import Client, Speaker
from echokeep.features.history import keeping
from echokeep.features.history.branches import branch_of
from echokeep.features.history.causes import cause_of
from echokeep.features.history.clients.values import moment
from echokeep.features.history.records import Called, Ended, Record, Said, Setting
from echokeep.features.history.settings import HistorySettings
from echokeep.features.history.sql import events as sql
from echokeep.features.history.sql import switches
from echokeep.features.history.sql.events import NewEvent
from echokeep.memory.context import Context
from echokeep.model.propose import clean
from echokeep.model.text_keys import BODY_PREFIX
from echokeep.store import verdicts
from echokeep.store.db import Db
from echokeep.store.projects import Project

_ERROR_CHARACTERS = 600
# Gemini CLI and opencode note no branch. What is read this soon is taken to be on the checkout's own.
_LIVE = timedelta(minutes=10)
# A shorter id is a counter, which other sessions use too.
_UNIQUE_ID = 20


def oldest_kept(ctx: Context) -> str:
    days = ctx.settings.of(HistorySettings).keep_days
    return moment(ctx.clock() - timedelta(days=days)) if days else ""


class _Session(NamedTuple):
    project_id: int
    name: str
    folder: str


class Batch:
    """The events of one step. Adding needs no lock, and storing the same ones again changes nothing."""

    def __init__(self, ctx: Context, client: Client) -> None:
        self._client = client
        self._limit = ctx.settings.of(HistorySettings).message_bytes
        self._now, self._oldest, self._live = moment(ctx.clock()), oldest_kept(ctx), moment(ctx.clock() - _LIVE)
        self._events: defaultdict[_Session, dict[int, NewEvent]] = defaultdict(dict)
        self._name, self._branch_of = cache(clean), cache(branch_of)

    def add(self, project: Project, setting: Setting, record: Record) -> None:
        at = setting.at or self._now
        if at < self._oldest or not (setting.session and record.id):
            return
        folder = setting.folder or str(project.path)
        events = self._events[_Session(project.id, setting.session, folder)]
        name = record.id if len(record.id) >= _UNIQUE_ID else f"{setting.session}:{record.id}"
        key = int.from_bytes(blake2b(name.encode(errors="replace"), digest_size=8).digest(), signed=True)
        speaker: Speaker = "subagent" if setting.subagent else "agent"
        branch = self._name(setting.branch)
        if not branch and at >= self._live:
            branch = self._branch_of(project.checkout_of(Path(folder))) or ""
        event = events.get(key) or NewEvent(key, at, branch or None, speaker)
        if isinstance(record, Said):
            event.kind, event.text = "message", keeping.message(record.text, self._limit)
            if record.by_person:
                # A subagent is asked by the agent.
                event.speaker = "agent" if setting.subagent else "person"
        elif isinstance(record, Called):
            event.kind, event.text = record.kind, self._subject(record, project, folder)
        else:
            _end(event, record)
        if event.text or event.outcome:
            events[key] = event

    def _subject(self, call: Called, project: Project, folder: str) -> str:
        if call.kind == "command":
            return keeping.command("\n".join(call.subjects), self._limit)
        paths = (os.path.normpath(os.path.join(folder, path)) for path in call.subjects if path)
        # The innermost checkout that holds it; for a session from another machine, its own folder.
        roots = [*sorted((f"{checkout}/" for checkout in project.checkouts), key=len, reverse=True), f"{folder}/"]
        inside = (next((path[len(root) :] for root in roots if path.startswith(root)), path) for path in paths)
        return clean("\n".join(inside), limit=self._limit)

    @property
    def has_causes(self) -> bool:
        return any(event.cause for events in self._events.values() for event in events.values())

    def store(self, db: Db) -> int:
        """Returns how many events are new or changed."""
        enabled, changed = switches.enabled(db), 0
        tombstones = {key[:BODY_PREFIX] for key in verdicts.forgotten_hashes(db)}
        for session, events in self._events.items():
            # History may have been turned off while the transcript was being read.
            if session.project_id not in enabled:
                continue
            name = clean(session.name)
            pk = sql.session_pk(db, self._client, name)
            stored = sql.by_key(db, pk, events) if pk else {}
            merged = (_merged(event, stored.get(key), tombstones) for key, event in events.items())
            if fresh := [event for event in merged if event]:
                pk = pk or sql.add_session(db, session.project_id, self._client, name, clean(session.folder))
                sql.put(db, pk, fresh)
                changed += len(fresh)
        return changed


def _end(event: NewEvent, ending: Ended) -> None:
    # Codex says twice how a call ended, and its own event comes first and says more.
    if event.outcome:
        return
    event.outcome = "refused" if ending.outcome == "failed" and keeping.is_refusal(ending.output) else ending.outcome
    if event.outcome == "failed":
        output = keeping.output(ending.output)
        event.error = output[:_ERROR_CHARACTERS]
        # Claude Code marks its own errors so.
        event.cause = None if ending.output.startswith("<tool_use_error>") else cause_of(output)


def _merged(event: NewEvent, stored: NewEvent | None, tombstones: set[str]) -> NewEvent | None:
    """The event as it should be stored; None if it is so already, or is not worth keeping."""
    if stored:
        if stored.forgotten:
            return None
        event.id, event.at, event.branch, event.speaker = stored.id, stored.at, stored.branch, stored.speaker
        if not event.text:
            event.kind, event.text = stored.kind, stored.text
        if stored.outcome:
            event.outcome, event.error, event.cause = stored.outcome, stored.error, stored.cause
    if event.kind != "command":
        # The rest of such an error quotes the file.
        event.error, event.cause = event.error.partition("\n")[0], None
    if tombstones:
        event.text, event.error = (keeping.without_tombstoned(text, tombstones) for text in (event.text, event.error))
        event.cause = event.cause if event.cause and keeping.FORGOTTEN not in event.error else None
    return event if event != stored and (event.text or event.error) else None
