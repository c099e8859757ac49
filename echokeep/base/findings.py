"""A finding is something wrong that `doctor` shows until it is put right."""

from dataclasses import dataclass
from typing import Literal

from echokeep.base.errors import EchokeepError

Severity = Literal["error", "warning", "info"]


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    path: str | None
    message: str
    fix: str
    line: int | None = None

    @classmethod
    def of(cls, error: EchokeepError, severity: Severity = "error") -> "Finding":
        return cls(error.code, severity, error.path, error.message, error.fix)
