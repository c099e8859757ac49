"""Where beetl keeps its files and what is in them. beetl publishes no schema, so this is our own reading.

No other module knows a key or a file name of beetl's. Whatever is rewritten keeps the keys that we do not know.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from echokeep.features.beetl.documents import Unfamiliar

Document = dict[str, Any]

PROJECT_CONFIG = ".beetl/config.json"
REGISTRY = "registry.json"
MIRRORS = "mirror"
MIRROR = "sessions.json"
_VERSION = 1


def new_slug(project: Path, digits: int = 8) -> str:
    # A folder's name may fill all 255 bytes that a name can have.
    name = os.fsencode(project.name)[:180].decode(errors="ignore")
    return f"{name}-{sha256(os.fsencode(project)).hexdigest()[:digits]}"


def instant(text: object) -> datetime | None:
    """An ISO 8601 time, in UTC unless it says otherwise. A day alone counts as its end."""
    try:
        written = str(text).strip().upper()
        if len(written) <= len("YYYY-MM-DD"):
            return datetime.combine(date.fromisoformat(written), time(23, 59, 59), UTC)
        moment = datetime.fromisoformat(written)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _object(value: object, what: str) -> Document:
    if not isinstance(value, dict):
        raise Unfamiliar(f"{what} is not a JSON object")
    return value


def _versioned(document: object) -> Document:
    fields = _object(document, "the file")
    if fields.get("version") != _VERSION:
        raise Unfamiliar(f"`version` is not {_VERSION}")
    return fields


def _is_path(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value and not any("\ud800" <= c <= "\udfff" for c in value)


def opted_in(config: object) -> bool | None:
    """`global.enabled`, or None if it is not set."""
    enabled = _object(_object(config, "the file").get("global", {}), "`global`").get("enabled")
    if not isinstance(enabled, bool | None):
        raise Unfamiliar("`global.enabled` is neither true nor false")
    return enabled


def with_opt_in(config: Document, enabled: bool) -> Document:
    return config | {"global": config.get("global", {}) | {"enabled": enabled}}


@dataclass(frozen=True)
class Summary:
    """All that may leave a project about one session."""

    id: str
    title: str | None
    type: str | None
    status: str | None
    category: str | None
    surface: str | None
    root_cause: str | None
    refix_of: str | None
    reporter_kind: str | None
    reporter_name: str | None
    authors: tuple[str, ...]

    def as_json(self) -> Document:
        reporter = {"kind": self.reporter_kind, "name": self.reporter_name}
        return {
            "id": self.id,
            "title": self.title,
            "type": self.type,
            "status": self.status,
            "category": self.category,
            "surface": self.surface,
            "rootCause": self.root_cause,
            "refixOf": self.refix_of,
            "reporter": reporter if any(reporter.values()) else None,
            "attribution": {"authors": list(self.authors)},
        }


def read_fix(document: object) -> str:
    """What cured the bug: a text, or an object's `summary` or `description`. It is no part of a `Summary`."""
    fix = _object(document, "a session").get("fix")
    fix = fix.get("summary") or fix.get("description") if isinstance(fix, dict) else fix
    return fix.strip() if isinstance(fix, str) else ""


def read_summary(document: object, through: Callable[[str], str] = str) -> tuple[Summary, list[str]]:
    """The allowed fields, each passed `through`, and the names of those left out for their shape."""
    fields, ignored = _object(document, "a session"), []

    def text(value: object, name: str) -> str | None:
        if type(value) in (str, int):
            return through(str(value)).strip() or None
        if value is not None:
            ignored.append(name)
        return None

    def inside(name: str, lone_key: str) -> Document:
        value = fields.get(name)
        return value if isinstance(value, dict) else {lone_key: value}

    if not (session_id := text(fields.get("id"), "id")):
        raise Unfamiliar("a session needs an `id`, as text")
    title, kind, status, category, surface, cause, refix_of = (
        text(fields.get(name), name)
        for name in ("title", "type", "status", "category", "surface", "rootCause", "refixOf")
    )
    reporter = inside("reporter", "name")
    by_kind, by_name = text(reporter.get("kind"), "reporter.kind"), text(reporter.get("name"), "reporter.name")
    listed = inside("attribution", "authors").get("authors")
    names = (text(author, "attribution.authors") for author in (listed if isinstance(listed, list) else [listed]))
    authors = tuple(dict.fromkeys(filter(None, names)))
    summary = Summary(session_id, title, kind, status, category, surface, cause, refix_of, by_kind, by_name, authors)
    return summary, list(dict.fromkeys(ignored))


class Session(NamedTuple):
    summary: Summary
    redactions: tuple[str, ...]  # when each redaction event is dated; empty text for one with no readable date
    ignored: list[str]


def read_session(document: object, through: Callable[[str], str] = str) -> Session:
    summary, ignored = read_summary(document, through)
    if not summary.status:
        raise Unfamiliar("a session needs a `status`, as text")
    events = _object(document, "a session").get("events") or []
    if not isinstance(events, list):
        events, ignored = [], [*ignored, "events"]
    moments = (
        instant(event.get("at"))
        for event in events
        if isinstance(event, dict) and str(event.get("type")).strip().lower() == "redaction"
    )
    return Session(summary, tuple(moment.isoformat() if moment else "" for moment in moments), ignored)


class Listing(NamedTuple):
    """A project's entry in the registry."""

    path: str
    last_sync_at: str | None
    last_sync_error: str | None
    hashes: dict[str, str]


def empty_registry() -> Document:
    return {"version": _VERSION, "projects": {}}


def read_registry(document: object) -> dict[str, Listing]:
    """By slug."""
    listings = {}
    for slug, value in _object(_versioned(document).get("projects"), "`projects`").items():
        entry = _object(value, "a project's entry")
        hashes = _object(entry.get("terminalHashes") or {}, "`terminalHashes`")
        at, error = entry.get("lastSyncAt"), entry.get("lastSyncError")
        # A slug becomes a folder that is written to and deleted.
        if not _is_path(slug) or "/" in slug or slug in ("", ".", ".."):
            raise Unfamiliar("a slug is not a plain folder name")
        if not _is_path(entry.get("path")):
            raise Unfamiliar("a project's entry has no `path`")
        if not all(isinstance(text, str) for text in (at or "", error or "", *hashes.values())):
            raise Unfamiliar("a hash, `lastSyncAt` or `lastSyncError` is not text")
        listings[slug] = Listing(entry["path"], at, error, hashes)
    return listings


def with_listings(registry: Document, changes: dict[str, Listing | None]) -> Document:
    """None takes a project out."""
    projects = dict(registry["projects"])
    for slug, listing in changes.items():
        if listing:
            known = dict(zip(("path", "lastSyncAt", "lastSyncError", "terminalHashes"), listing, strict=True))
            projects[slug] = projects.get(slug, {}) | known
        else:
            del projects[slug]
    return registry | {"projects": projects}


def read_mirror(document: object) -> tuple[str, list[Summary]]:
    """The project's path, and its sessions."""
    fields = _versioned(document)
    if not _is_path(fields.get("path")) or not isinstance(fields.get("sessions"), list):
        raise Unfamiliar("it has no `path`, or no list of `sessions`")
    return fields["path"], [read_summary(session)[0] for session in fields["sessions"]]


def with_sessions(mirror: Document, slug: str, project: Path, summaries: list[Document]) -> Document:
    return mirror | {"version": _VERSION, "slug": slug, "path": str(project), "sessions": summaries}
