"""Registering, finding and merging projects."""

from dataclasses import dataclass, field
from pathlib import Path

from echokeep.api.messages import Request


@dataclass
class ProjectInfo:
    path: Path
    entries: int
    worktrees: tuple[Path, ...]
    available: bool
    hooks: bool
    sources: dict[str, int] = field(default_factory=dict)  # its entries by kind; only where it was just added


@dataclass
class Projects:
    projects: list[ProjectInfo]


class ListProjects(Request[Projects], operation="project.list"):
    pass


class AddProjects(Request[Projects], operation="project.add"):
    paths: list[str]


class RemoveProject(Request[Projects], operation="project.remove"):
    project: str


class SetHooks(Request[Projects], operation="project.hooks"):
    project: str
    enabled: bool


@dataclass
class Candidate:
    path: Path
    holds: list[str]
    registered: bool


@dataclass
class Skipped:
    path: str
    reason: str


@dataclass
class Discovered:
    projects: list[Candidate]
    skipped: list[Skipped]


class Discover(Request[Discovered], operation="project.discover"):
    folders: list[str]
    add: bool = False


@dataclass
class Merged:
    source: Path
    target: Path
    moved: int  # entries that only the source has
    merged: int  # entries that both have, and that become one
    applied: bool


class MergeProjects(Request[Merged], operation="project.merge"):
    project: str
    source: str
    apply: bool = False
