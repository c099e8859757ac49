"""Bringing a project's graph into line with its tracked files. Only what changed is parsed."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from echokeep.api.code import Crawled
from echokeep.base.errors import EchokeepError
from echokeep.base.files import stamp
from echokeep.base.findings import Finding
from echokeep.features.codegraph import project_map, repository
from echokeep.features.codegraph.facts import Facts
from echokeep.features.codegraph.manifests import shapes_imports
from echokeep.features.codegraph.parser import Parser, failure
from echokeep.features.codegraph.selection import language_of, skipped_by_name
from echokeep.features.codegraph.settings import CodeSettings
from echokeep.features.codegraph.sources import is_blob
from echokeep.features.codegraph.sql import crawls
from echokeep.features.codegraph.sql.crawls import File
from echokeep.memory.context import Context
from echokeep.store import findings
from echokeep.store.projects import Project

# A page holds the writer for a few milliseconds, so ingestion hardly waits.
_PAGE_FILES = 25
_PAGE_ROWS = 1500
_RESOLVE_FILES = 100
_LOCKS: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)

Progress = Callable[[str, int, int], None]


def crawl(ctx: Context, project: Project, *, dry_run: bool = False, progress: Progress = lambda *_: None) -> Crawled:
    with _LOCKS[project.path], Parser(project.path, ctx.settings.of(CodeSettings)) as parser:
        return _Crawl(ctx, project, parser).run(dry_run=dry_run, progress=progress)


class _Crawl:
    def __init__(self, ctx: Context, project: Project, parser: Parser) -> None:
        self._ctx, self._project, self._parser = ctx, project, parser
        self._tracked = repository.tracked(project.path)
        self._commit = repository.head(project.path)
        with ctx.store.read() as db:
            self._last, self._stored = crawls.get(db, project.id), crawls.files(db, project.id)

    def _survey(self) -> dict[str, File]:
        """The source files on disk. Those that their name or attributes rule out are not even looked at."""
        root, settings = self._project.path, self._ctx.settings.of(CodeSettings)
        paths = list(filter(language_of, self._tracked))
        marks, found = repository.marked(root, paths), {}
        for path in paths:
            skipped = "unreadable" if "\ufffd" in path else marks[path] if path in marks else skipped_by_name(path)
            if skipped:
                found[path] = File(path, skipped, "", skipped)
            elif now := stamp(f"{root}/{path}"):
                # A change of the limits has every file looked at again.
                found[path] = File(path, f"{now} {settings.file_bytes} {settings.parse_seconds}", "", None)
        return found

    def run(self, *, dry_run: bool, progress: Progress) -> Crawled:
        found, stored, project = self._survey(), self._stored, self._project
        changed = [file for path, file in found.items() if path not in stored or stored[path].stamp != file.stamp]
        removed = [path for path in stored if path not in found]
        manifests = list(filter(shapes_imports, self._tracked))
        layout = sha256(repr((list(found), [(m, stamp(project.path / m)) for m in manifests])).encode()).hexdigest()
        last = self._last
        if dry_run or not (changed or removed or (layout, self._commit) != (last.layout, last.commit_id)):
            parsed = sum(not file.skipped for file in changed)
            return self._result(stored | {file.path: file for file in changed}, removed, parsed, [], dry_run)

        self._parser.use_layout([*found, *manifests])
        with self._ctx.store.write(durable=False) as db:
            # A crawl that is cut short leaves no layout, so the next one finishes its work.
            crawls.update(db, project.id, layout=None)
        for start in range(0, len(removed), _PAGE_FILES):
            with self._ctx.store.write(durable=False) as db:
                crawls.drop(db, project.id, removed[start : start + _PAGE_FILES])
        parsed_paths = self._parse(changed, progress)
        current = {path: stored[path] for path in found}
        if layout != last.layout:
            self._resolve([path for path, file in current.items() if not file.skipped and path not in parsed_paths])
        return self._result(current, removed, len(parsed_paths), self._finish(current, layout), dry_run)

    def _stop_if_asked(self) -> None:
        if self._ctx.stopping.is_set():
            raise EchokeepError("DAEMON_STOPPED", "the daemon stopped during the crawl", fix="Run the command again.")

    def _parse(self, changed: list[File], progress: Progress) -> set[str]:
        page: list[tuple[File, Facts | None]] = []
        parsed_paths, rows = set(), 0
        for done, file in enumerate(changed, 1):
            self._stop_if_asked()
            facts = None
            if not file.skipped:
                old = self._stored.get(file.path)
                blobs, facts, skipped = self._parser.file(file.path, known=old.blobs if old else None)
                file = file._replace(blobs=blobs, skipped=skipped)
            if facts:
                parsed_paths.add(file.path)
                rows += len(facts.symbols) + len(facts.imports) + len(facts.calls)
            self._stored[file.path] = file
            page.append((file, Facts() if file.skipped else facts))
            if len(page) >= _PAGE_FILES or rows >= _PAGE_ROWS or done == len(changed):
                with self._ctx.store.write(durable=False) as db:
                    for item in page:
                        crawls.put(db, self._project.id, *item)
                page, rows = [], 0
                progress("Crawling", done, len(changed))
        return parsed_paths

    def _resolve(self, paths: list[str]) -> None:
        """Files came or went, so the imports of unchanged files may lead elsewhere."""
        for start in range(0, len(paths), _RESOLVE_FILES):
            self._stop_if_asked()
            with self._ctx.store.read() as db:
                imports = crawls.imports_of(db, self._project.id, paths[start : start + _RESOLVE_FILES])
            targets = self._parser.resolve([row[1:4] for row in imports])
            if moved := [(*now, row[0]) for row, now in zip(imports, targets, strict=True) if now != row[4:]]:
                with self._ctx.store.write(durable=False) as db:
                    crawls.retarget(db, moved)

    def _finish(self, current: dict[str, File], layout: str) -> list[str]:
        ctx, project = self._ctx, self._project
        tree = repository.tree(project.path, self._commit)
        uncommitted = sum(not (file.skipped or is_blob(file.blobs, tree.get(path))) for path, file in current.items())
        uncommitted += sum(path not in current for path in filter(language_of, tree))
        failed = (path for path, file in current.items() if file.skipped == "failed")
        problems = [Finding.of(failure(project.path / path), "warning") for path in failed]
        updated: list[str] = []
        remap = (layout, self._commit) != (self._last.layout, self._last.commit_id)
        if remap:
            updated, unusable = project_map.update(ctx, project, self._commit, self._tracked, current)
            unusable += self._parser.findings()
        with ctx.store.write(durable=False) as db:
            if remap:
                findings.replace(db, f"crawl:manifests:{project.id}", unusable, project_id=project.id)
            findings.replace(db, f"crawl:{project.id}", problems, project_id=project.id)
            done = {"commit_id": self._commit, "at": ctx.timestamp(), "uncommitted": uncommitted, "layout": layout}
            crawls.update(db, project.id, **done)
            self._last = crawls.get(db, project.id)
        return updated

    def _result(
        self, files: dict[str, File], removed: list[str], parsed: int, mapped: list[str], dry_run: bool
    ) -> Crawled:
        skipped = Counter(files[path].skipped or "" for path in files.keys() - set(removed))
        kept, last = skipped.pop("", 0), self._last
        reasons = dict(sorted(skipped.items()))
        return Crawled(self._commit, last.uncommitted, kept, parsed, len(removed), reasons, mapped, last.auto, dry_run)
