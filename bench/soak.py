"""A long run of file events, across which the daemon's resources must level off."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from itertools import cycle

import psutil

from bench.harness import Bench, Corpus, throwaway, wait_until

_ROUND = 50
# How far the last quarter's peak may lie above the second quarter's.
_SLACK = {"memory, MiB": 3, "threads": 2, "descriptors": 4, "queue rows": 50, "WAL, MiB": 1}


def _sample(bench: Bench) -> dict[str, float]:
    assert bench.process
    daemon = psutil.Process(bench.process.pid)
    with closing(sqlite3.connect(f"file:{bench.home}/store.db?mode=ro", uri=True)) as db:
        rows = db.execute("SELECT count(*) FROM observations").fetchone()[0]
    wal = (bench.home / "store.db-wal").stat().st_size
    values = (daemon.memory_info().rss / 2**20, daemon.num_threads(), daemon.num_fds(), rows, wal / 2**20)
    return dict(zip(_SLACK, values, strict=True))


def soak(events: int, report: Callable[[str, float, str, float | None], None]) -> None:
    """Appends, rename-over saves and deletes on ten files, in rounds that each wait until the store has caught up."""
    with throwaway() as bench:
        corpus, project = Corpus(), bench.root / "project"
        files = corpus.write(project, 200, per_file=20)
        originals = {file: file.read_text() for file in files}
        bench.start(project)
        samples, turns = [], cycle(files)
        for first in range(0, events, _ROUND):
            file = next(turns)
            if first % (7 * _ROUND):
                (temporary := file.with_name(".MEMORY.md.new")).write_text(originals[file])
                os.replace(temporary, file)
            else:
                file.unlink()
                file.write_text(originals[file])
            for number in range(first + 1, first + _ROUND):
                with file.open("a") as end:
                    end.write(corpus.entry(number, f"qq{number}") if number % 10 == 9 else "\n")
            ask = {"project": project, "query": f"qq{first + _ROUND - 1}", "archived": True}
            wait_until(lambda ask=ask: bench.ask("search", **ask)["results"])  # type: ignore[misc]
            samples.append(_sample(bench))
        bench.ask("doctor")
        written = sum(file.read_text().count("\n## ") + 1 for file in files)
        report(
            "entries in the store less those in the files",
            abs(bench.ask("status")["projects"][0]["entries"] - written),
            "",
            0,
        )
        quarter = len(samples) // 4
        for name, slack in _SLACK.items():
            early, late = (max(s[name] for s in part) for part in (samples[quarter : 2 * quarter], samples[-quarter:]))
            report(f"{name}: {early:.3g} in the second quarter, and in the last", late, "", early + slack)
