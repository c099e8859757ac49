"""Structured logs: one JSON object a line, to stderr and to a rotated file."""

import json
import logging
import logging.handlers
import os
import sys
import time
import traceback
from contextlib import suppress
from functools import lru_cache
from io import TextIOWrapper

import structlog
from structlog.typing import EventDict

from echokeep.base.home import Home
from echokeep.model.propose import clean
from echokeep.model.settings.daemon import Logs

_FORGET_FAILURE_SECONDS = 6 * 3600
_REMEMBERED_FAILURES = 10_000


class _PrivateFile(logging.handlers.RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        # Someone may delete the logs, to make room, while the daemon runs.
        if self.stream and not os.path.exists(self.baseFilename):
            with suppress(OSError):
                self.stream.close()
            self.stream = None
        super().emit(record)

    def _open(self) -> TextIOWrapper:
        os.makedirs(os.path.dirname(self.baseFilename), mode=0o700, exist_ok=True)
        return open(self.baseFilename, "a", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600))

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk must not stop the daemon, and stderr has the line anyway."""


class _FallingRate:
    """Lets the 1st, 2nd, 4th, 8th, ... of the same failure through."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[int, float]] = {}

    def __call__(self, _logger: object, _level: str, event: EventDict) -> EventDict:
        if not event.get("error"):
            return event
        key = hash((event["event"], *(str(event.get(name)) for name in ("path", "project", "job", "thread", "error"))))
        count, latest = self._seen.get(key, (0, 0.0))
        count = 1 if time.monotonic() - latest > _FORGET_FAILURE_SECONDS else count + 1
        if count == 1 and len(self._seen) >= _REMEMBERED_FAILURES:
            self._seen.clear()
        self._seen[key] = (count, time.monotonic())
        if count & (count - 1):
            raise structlog.DropEvent
        return {**event, "repeats": count} if count > 1 else event


def _with_frames(_logger: object, _level: str, event: EventDict) -> EventDict:
    """Where the exception came from, without its text: SQLAlchemy's quotes the values of the statement."""
    if event.pop("exc_info", None) and (error := sys.exception()):
        event["exception"] = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
    return event


def _cleaned(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_cleaned, value))
    return value if isinstance(value, int | float | None) else _clean_text(str(value))


@lru_cache(maxsize=16)  # a run of lines shares its event, level, kind and project
def _clean_text(text: str) -> str:
    return clean(text, limit=16384)


def _without_secrets(_logger: object, _level: str, event: EventDict) -> EventDict:
    return {key: _cleaned(value) for key, value in event.items()}


class _Sink:
    def __init__(self) -> None:
        self.file: logging.Handler = logging.NullHandler()
        self.to_stderr = False

    def __call__(self, logger: object, level: str, event: EventDict) -> str:
        first = {key: event[key] for key in ("timestamp", "level", "event")}
        line = json.dumps(first | dict(event))
        self.file.handle(logging.makeLogRecord({"msg": line}))
        if self.to_stderr:
            if sys.stderr.isatty():
                line = structlog.dev.ConsoleRenderer(sort_keys=False, repr_native_str=True)(logger, level, event)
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
    with suppress(OSError):  # lines that a full disk never took
        old.close()
    # What the libraries would say in plain text, our own events say with the cause attached.
    logging.lastResort = logging.NullHandler()
    logging.captureWarnings(True)
    structlog.configure(
        processors=[
            _falling_rate,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", utc=True),
            _with_frames,
            _without_secrets,
            _sink,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(settings.level),
    )
