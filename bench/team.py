"""Pushing and pulling a large project between two real daemons: python -m bench.team [--entries N]"""

import argparse
import json
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from bench.harness import Bench, Corpus, percentile, throwaway, wait_until
from bench.postgres import OWNER, Cluster, binaries
from echokeep.features.team import remote
from echokeep.features.team.server import connect

TARGET_PER_SECOND = 2000
# The most that a daemon may grow between the first fifth of a transfer and the end of it.
TARGET_GROWTH_MIB = 15
NAME, ROLE = "bench", "member"


def measure(bench: Bench, entries: int, transfer: Callable[[], int]) -> dict[str, float]:
    assert bench.process
    daemon, samples, done = psutil.Process(bench.process.pid), [], threading.Event()

    def watch() -> None:
        while True:
            samples.append(daemon.memory_info().rss / 2**20)
            if done.wait(0.05):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    started = time.perf_counter()
    try:
        moved = transfer()
    finally:
        seconds = time.perf_counter() - started
        done.set()
        watcher.join()
    if moved != entries:
        sys.exit(f"moved {moved} of {entries} entries")
    return {
        "per_second": round(entries / seconds),
        "peak_mib": round(max(samples), 1),
        "growth_mib": round(max(samples) - max(samples[: len(samples) // 5 + 1]), 1),
    }


def join(bench: Bench, url: str) -> Path:
    project = bench.root / "project"
    project.mkdir(exist_ok=True)
    bench.configure(embeddings={"enabled": False}, team={"sync_seconds": 0})
    bench.start(project)
    wait_until(lambda: bench.events("job.finished"), pause=0.2)
    bench.ask("run.once", paths=[])
    bench.ask("team.init", url=url)
    return project


def server_cpu_seconds(cluster: Cluster) -> float:
    """Of the postmaster and the connections that have ended."""
    times = psutil.Process(int((cluster.folder / "data" / "postmaster.pid").read_text().split()[0])).cpu_times()
    return float(times.user + times.system + times.children_user + times.children_system)


def rounds(cluster: Cluster, count: int, one_round: Callable[[int], object]) -> dict[str, float]:
    before, durations = server_cpu_seconds(cluster), []
    for number in range(count):
        started = time.perf_counter()
        one_round(number)
        durations.append((time.perf_counter() - started) * 1000)
    cpu_ms = (server_cpu_seconds(cluster) - before) * 1000 / count
    return {"median_ms": round(percentile(durations, 0.5), 1), "server_cpu_ms": round(cpu_ms, 1)}


def run(cluster: Cluster, author: Bench, reader: Bench, entries: int, count: int) -> dict[str, dict[str, float]]:
    database = cluster.create_database()
    cluster.sql(database, f"CREATE ROLE {ROLE} LOGIN")
    url, corpus = cluster.url(database, ROLE), Corpus()
    corpus.write(author.root / "project", entries)
    ours = join(author, cluster.url(database, OWNER))
    author.ask("team.grant", project=ours, role=ROLE, name=NAME)
    author.ask("team.init", url=url)
    theirs = join(reader, url)

    def idle(_: int) -> None:
        with connect(url, timeout=15) as server:
            server.check_version()
            with server.transaction() as sql:
                remote.heads(sql, [NAME])

    def one_change(number: int) -> None:
        author.ask("save", project=ours, title=f"Note {number}", content=corpus.phrase(50))
        author.ask("team.sync")
        reader.ask("team.sync")

    figures = {
        "push": measure(author, entries, lambda: author.ask("team.enable", project=ours, name=NAME)["pushed"]),
        "pull": measure(reader, entries, lambda: reader.ask("team.enable", project=theirs, name=NAME)["pulled"]),
    }
    size = cluster.sql(database, "SELECT pg_total_relation_size('echokeep.records')")[0][0]
    return figures | {
        "server": {"bytes_per_entry": round(size / entries)},
        "idle_round": rounds(cluster, count, idle),
        "save_push_and_pull_one": rounds(cluster, count, one_change),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=100, help="small exchanges to time")
    options = parser.parse_args()
    cluster = Cluster(binaries() or sys.exit("Postgres is not installed"), fsync=True)
    try:
        with throwaway() as author, throwaway() as reader:
            figures = run(cluster, author, reader, options.entries, options.rounds)
    finally:
        cluster.destroy()
    missed = [
        name
        for name in ("push", "pull")
        if figures[name]["per_second"] < TARGET_PER_SECOND or figures[name]["growth_mib"] > TARGET_GROWTH_MIB
    ]
    print(json.dumps({"entries": options.entries, **figures, "missed": missed}, indent=2))
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
