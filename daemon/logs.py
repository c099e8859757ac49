"""Structured logs: one JSON object a line, to stderr and to a rotated file."""

import json
import logging
import logging.handlers
import os
import sys
import time
from contextlib import suppress
from io import TextIOWrapper

import structlog
from structlog.typing import EventDict

from echokeep.home import Home
from echokeep.memory.propose import clean
from echokeep.settings.daemon import Logs

_FORGET_FAILURE_SECONDS = 6 * 3600
_REMEMBERED_FAILURES = 1000


class _PrivateFile(logging.handlers.RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        return open(self.baseFilename, "a", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600))

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk must not stop the daemon, and stderr has the line anyway."""


class _FallingRate:
    """Lets the 1st, 2nd, 4th, 8th, ... of the same failure through."""

    def __init__(self) -> None:
        self._seen: dict[tuple[object, ...], tuple[int, float]] = {}

    def __call__(self, _logger: object, _level: str, event: EventDict) -> EventDict:
        if "error" not in event:
            return event
        key = (event["event"], event.get("path"), event.get("job"), str(event["error"]))
        count, latest = self._seen.get(key, (0, 0.0))
        count = 1 if time.monotonic() - latest > _FORGET_FAILURE_SECONDS else count + 1
        if len(self._seen) > _REMEMBERED_FAILURES:
            self._seen.clear()
        self._seen[key] = (count, time.monotonic())
        if count & (count - 1):
            raise structlog.DropEvent
        return {**event, "repeats": count} if count > 1 else event


def _without_secrets(_logger: object, _level: str, event: EventDict) -> EventDict:
    return {key: clean(value, limit=16384) if isinstance(value, str) else value for key, value in event.items()}


class _Sink:
    def __init__(self) -> None:
        self.file: logging.Handler = logging.NullHandler()
        self.to_stderr = False

    def __call__(self, logger: object, level: str, event: EventDict) -> str:
        first = {key: event[key] for key in ("timestamp", "level", "event")}
        line = json.dumps(first | dict(event), default=str)
        self.file.handle(logging.makeLogRecord({"msg": line}))
        if self.to_stderr:
            if sys.stderr.isatty():
                line = structlog.dev.ConsoleRenderer(sort_keys=False)(logger, level, event)
            with suppress(OSError):
                sys.stderr.write(line + "\n")
                sys.stderr.flush()
        raise structlog.DropEvent


_sink, _falling_rate = _Sink(), _FallingRate()


def configure_logs(home: Home, settings: Logs, *, to_stderr: bool) -> None:
    """Harmless twice, which is how new settings take effect."""
    old = _sink.file
    _sink.file = _PrivateFile(home.log, maxBytes=settings.file_bytes, backupCount=settings.files, delay=True)
    _sink.to_stderr = to_stderr
    old.close()
    # What the libraries would say in plain text, our own events say with the cause attached.
    logging.lastResort = logging.NullHandler()
    logging.captureWarnings(True)
    structlog.configure(
        processors=[
            _falling_rate,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", utc=True),
            structlog.processors.format_exc_info,
            _without_secrets,
            _sink,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(settings.level),
    )
