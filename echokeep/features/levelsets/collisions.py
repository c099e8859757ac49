"""Two conversations on one file, and telling them so once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from echokeep.features.levelsets import layout
from echokeep.features.levelsets.latest_reports import Latest


@dataclass(frozen=True)
class Collision:
    file: str
    between: list[Latest]

    @property
    def names(self) -> list[str]:
        return [latest.report.conversation for latest in self.between]

    @property
    def mark(self) -> str:
        """Stands for the file and the conversations without naming them."""
        parts = [self.file.casefold(), *map(layout.name_key, self.names)]
        return ".".join(sha256(part.encode()).hexdigest()[:10] for part in parts)


def find_collisions(reports: list[Latest]) -> list[Collision]:
    spelling: dict[str, str] = {}
    makers: defaultdict[str, dict[str, Latest]] = defaultdict(dict)
    for latest in reports:
        for file in latest.report.made:
            name = file.rpartition("/")[2]
            # Everyone writes reports and signals; that is no clash.
            if not layout.is_report_name(name) and not layout.is_signal_name(name):
                spelling.setdefault(file.casefold(), file)
                makers[file.casefold()][latest.report.conversation] = latest
    return [Collision(spelling[key], [*makers[key].values()]) for key in sorted(makers) if len(makers[key]) > 1]


def not_yet_raised(collisions: list[Collision], raised: Iterable[str]) -> list[Collision]:
    """A conversation that joins a collision makes it a new one; one that leaves does not."""
    told: defaultdict[str, list[set[str]]] = defaultdict(list)
    for file, *conversations in (mark.split(".") for mark in raised):
        told[file].append(set(conversations))

    def is_new(collision: Collision) -> bool:
        file, *conversations = collision.mark.split(".")
        return not any(earlier.issuperset(conversations) for earlier in told[file])

    return list(filter(is_new, collisions))


def tangles(collisions: list[Collision]) -> list[list[Collision]]:
    """Collisions that share a conversation have to be settled together, and so share a signal."""
    circles: dict[str, frozenset[str]] = {}
    for names in {tuple(collision.names) for collision in collisions}:
        circle = frozenset(names).union(*{circles[name] for name in names if name in circles})
        circles |= dict.fromkeys(circle, circle)
    groups = defaultdict(list)
    for collision in collisions:
        groups[circles[collision.names[0]]].append(collision)
    return list(groups.values())
