"""A few entries that say what the project is like. They hold no counts, so most commits leave them as they are."""

import json
from collections.abc import Collection, Mapping
from typing import NamedTuple

from echokeep.base.findings import Finding
from echokeep.features.codegraph import repository
from echokeep.features.codegraph.conventions import conventions, declared_commands
from echokeep.features.codegraph.manifests import Manifests
from echokeep.features.codegraph.selection import is_test, skipped_by_name, unit_of
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.features.codegraph.sql import crawls
from echokeep.features.codegraph.sql.crawls import File
from echokeep.features.codegraph.sql.graph import Graph
from echokeep.memory.context import Context
from echokeep.memory.ingest import ingest
from echokeep.model.entries import TOPIC_TAG, Draft, Place
from echokeep.model.propose import clean, propose
from echokeep.store import entries
from echokeep.store.db import Db
from echokeep.store.projects import Project

_LISTED = 8
_LOCK_FILES = (".lock", "-lock.json", "-lock.yaml", "go.sum")


class _Topic(NamedTuple):
    title: str
    lead: str


_TOPICS = {
    "entry-points": _Topic("entry points", "Where this project's programs start:"),
    "core-modules": _Topic("most depended-on modules", "The most files import these, so a change here reaches far:"),
    "hot-spots": _Topic("hot spots", "The files changed most often in recent git history:"),
    "conventions": _Topic("test and build conventions", "How this project is built and tested:"),
}


def _leaders(counts: Mapping[str, int], old: Collection[str]) -> list[str]:
    """The highest counts. The old list stands while all of it still counts and it has two thirds of them."""
    eligible = {f"`{path}`": count for path, count in counts.items() if count > 1}
    top = sorted(eligible, key=lambda item: (-eligible[item], item not in old, item))[:_LISTED]
    holds = eligible.keys() >= set(old) and 3 * len(set(top).intersection(old)) >= 2 * len(top)
    return sorted(old if holds else top)


def update(
    ctx: Context, project: Project, commit: str | None, tracked: list[str], files: dict[str, File]
) -> tuple[list[str], list[Finding]]:
    """Returns the topics that changed, and the manifests that could not be read."""
    manifests = Manifests(project.path)
    skipped = {path for path, file in files.items() if file.skipped}
    own = {path for path in tracked if path not in skipped and not skipped_by_name(path)}
    with ctx.store.read() as db:
        state, graph = json.loads(crawls.get(db, project.id).map), Graph(db, project.id)
        runnable, imported = graph.runnable(), graph.importer_counts()
    old = {topic: state.get(topic, (0, []))[1] for topic in _TOPICS}
    programs = sorted((path for path in runnable if not is_test(path)), key=lambda path: (path.count("/"), path))
    units = {unit_of(path) for path in own if not is_test(path)}
    churn = (
        repository.churn(project.path, commit, commits=ctx.settings.of(CodeSettings).history_commits) if commit else {}
    )
    changing = (path for path in own if not path.endswith(_LOCK_FILES) and not path.startswith((".rune/", ".beetl/")))
    items = {
        "entry-points": [*declared_commands(own, manifests), *(f"`{path}`" for path in programs)][: 2 * _LISTED],
        "core-modules": _leaders({unit: imported[unit] for unit in units & imported.keys()}, old["core-modules"]),
        "hot-spots": _leaders({path: churn.get(path, 0) for path in changing}, old["hot-spots"]),
        "conventions": list(conventions(own, manifests)),
    }
    items = {topic: [" ".join(clean(item).split()) for item in listed] for topic, listed in items.items()}
    changed = [topic for topic in _TOPICS if items[topic] != old[topic]]
    with ctx.store.write(durable=False) as db:
        for topic in changed:
            version = state.get(topic, (0, []))[0] + 1
            _publish(ctx, db, project, topic, version, items[topic], commit)
            state[topic] = version, items[topic]
        crawls.update(db, project.id, map=json.dumps(state))
    return changed, manifests.findings


def _publish(
    ctx: Context, db: Db, project: Project, topic: str, version: int, items: list[str], commit: str | None
) -> None:
    """Each version has a place of its own, so that none is taken for an edit of another."""

    def place(number: int) -> Place:
        return Place(project.id, f"code:{topic}:{number}", "code")

    if items:
        draft = Draft(
            f"Project map: {_TOPICS[topic].title}",
            "\n".join([_TOPICS[topic].lead, *(f"- {item}" for item in items)]),
            role="scout",
            date=ctx.today().isoformat(),
            source=f"crawl of {commit[:12] if commit else 'the working tree'}, version {version}",
            origin="scout",
            category="architecture",
            tags=("project-map", f"{TOPIC_TAG}project-map/{topic}"),
        )
        ingest(ctx, db, place(version), [propose(draft, entry_bytes=ctx.settings.limits.entry_bytes)])
    # With nothing to say, no older version may stand in.
    for number in range(version - (ctx.settings.of(CodeSettings).map_versions if items else 1), 0, -1):
        if pks := crawls.entries_in(db, project.id, place(number).path):
            ingest(ctx, db, place(number), [])
            # Left as missing, it would be revived, behind its successors, if its text came back.
            entries.delete(db, pks, ctx.extensions.tables)
