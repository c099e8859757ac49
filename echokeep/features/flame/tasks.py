"""A team's task, and where its signals and reports are. Hooks import this, so it uses the standard library only."""

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from echokeep.base.checkouts import enclosing_root, main_checkout
from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.files import write_atomic

DEFAULT_TEAMS = ("rune-*", "arc-*")
SIGNALS = "tmp/.rune-signals"
# Both names together must fit into one file name.
NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}")
_RUNE_TEAM = re.compile(r"(?:rune|arc)-(?P<workflow>[a-z]+)-(?P<run>[A-Za-z0-9_].*)")
_REVIEW_FOLDERS = {"review": "reviews", "audit": "audit", "inspect": "inspect"}


def checked(name: str, what: str) -> str:
    if not NAME.fullmatch(name):
        raise usage_error(
            f"{name[:120]!r} cannot be the name of a {what}",
            fix="Use up to 100 letters, digits, `_`, `.` and `-`, with no `.` or `-` first.",
        )
    return name


def is_gated(team: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(team, pattern) for pattern in patterns)


def workflow_of(team: str) -> str | None:
    """`review` for the team `rune-review-93ce24`."""
    return match["workflow"] if (match := _RUNE_TEAM.fullmatch(team)) else None


def bases(folder: Path) -> list[Path]:
    """The folders whose `tmp/` may hold the run that an agent in `folder` belongs to, nearest first."""
    folder = folder.resolve()
    root = enclosing_root(folder)
    # Without a checkout around it, stop short of the machine's /tmp.
    above = [parent for parent in folder.parents[:-1] if not root or parent.is_relative_to(root)]
    return list(dict.fromkeys([folder, *above, main_checkout(root or folder)]))


class Task(NamedTuple):
    base: Path
    team: str
    id: str

    @classmethod
    def locate(cls, folders: Iterable[Path], team: str, task: str, *, default: Path) -> "Task":
        """The task in the first folder that has a trace of its team."""
        fallback = cls(default, checked(team, "team"), checked(task, "task"))
        candidates = (fallback._replace(base=folder) for folder in folders)
        return next((t for t in candidates if any(map(os.path.isdir, (t.signals, t.work, t.reviews)))), fallback)

    @property
    def run(self) -> str:
        return match["run"] if (match := _RUNE_TEAM.fullmatch(self.team)) else self.team

    @property
    def signals(self) -> Path:
        return self.base / SIGNALS / self.team

    @property
    def work(self) -> Path:
        return self.base / "tmp/work" / self.run

    @property
    def reviews(self) -> Path:
        return self.base / "tmp" / _REVIEW_FOLDERS.get(workflow_of(self.team) or "", "reviews") / self.run

    @property
    def files(self) -> tuple[Path, Path]:
        """The two names that Rune gives a task file."""
        return self.work / "tasks" / f"{self.id}.md", self.work / "tasks" / f"task-{self.id}.md"

    @property
    def file(self) -> Path:
        return next(filter(os.path.isfile, self.files), self.files[0])

    @property
    def evidence(self) -> Path:
        return self.work / "evidence" / self.id

    @property
    def gate_marker(self) -> Path:
        return self.signals / f"{self.id}.assumption-gate-done"

    @property
    def accepted_marker(self) -> Path:
        return self.signals / f"{self.id}.flame-accepted"

    @property
    def echo_marker(self) -> Path:
        """Shared with Rune: whoever writes the assumptions to the echoes sets it."""
        return self.base / SIGNALS / f".obs-{self.team}_{self.id}_assumption"

    @property
    def has_passed_gate(self) -> bool:
        return any(map(os.path.exists, (self.gate_marker, self.signals / f".assumption-gate-passed-{self.id}")))

    def review(self, agent: str | None) -> Path | None:
        return self.reviews / f"{agent}.md" if agent and NAME.fullmatch(agent) else None

    def reports(self, agent: str | None) -> list[Path]:
        places = (self.file, *sorted(self.evidence.glob("*.[mM][dD]")), self.review(agent))
        return [place for place in places if place and os.path.exists(place)]

    def report_place(self, agent: str | None) -> Path:
        """Where a report that is still to be written belongs."""
        return (workflow_of(self.team) in _REVIEW_FOLDERS and self.review(agent)) or self.file

    def open_signals(self) -> None:
        """Make the team's folder, and raise unless a marker can be set in it."""
        inside = Path(os.path.realpath(self.base / "tmp"), ".rune-signals", self.team)
        if Path(os.path.realpath(self.signals)) == inside:
            self.signals.mkdir(parents=True, exist_ok=True)
            if os.access(self.signals, os.W_OK):
                return
        raise EchokeepError(
            "SIGNALS_UNUSABLE",
            "the team's signals folder is behind a symbolic link, or is not writable",
            fix="Make it a plain folder that you can write to.",
            path=self.signals,
        )

    def mark(self, marker: Path, text: str = "") -> None:
        self.open_signals()
        write_atomic(marker, text.encode())
