"""Speed and memory of the real daemon, against the targets: python -m bench.speed"""

import argparse
import compileall
import json
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median

from bench import bulk
from bench.floor import floor_seconds
from bench.harness import ECHOKEEP, REPOSITORY, Bench, Corpus, percentile, throwaway, wait_until
from bench.measuring import MIB, Report, cpu_seconds, family, meanwhile, milliseconds, resident
from bench.soak import soak

LARGEST = 100_000
_NUMBERS = count(10**7)
# Sweeps are started by hand and comparing is left to `bench.bulk`, so that each figure measures one thing.
_UNSCHEDULED: dict[str, object] = {"decay_seconds": 0, "graduation_seconds": 0, "consolidate_seconds": 0}


def append_median(bench: Bench, corpus: Corpus, project: Path, file: Path) -> float:
    def once() -> float:
        number = next(_NUMBERS)
        with file.open("a") as end:
            end.write(corpus.entry(number, f"qq{number}"))
        ask = {"project": project, "query": f"qq{number}", "record": False, "archived": True}
        return wait_until(lambda: bench.ask("search", **ask)["results"]) * 1000

    return median(once() for _ in range(40))


def indexing(bench: Bench, corpus: Corpus, size: int, report: Report, appends: dict[int, float]) -> None:
    project, at_largest = bench.root / "project", size == LARGEST
    files = corpus.write(project, size)
    floor = floor_seconds(files, bench.root / "floor.db")
    report("floor", floor, "s")
    bench.configure(embeddings={"enabled": False}, schedule=_UNSCHEDULED)
    bench.start()
    first = milliseconds(lambda: bench.ask("project.add", paths=[project])) / 1000
    assert bench.ask("status")["projects"][0]["entries"] == size
    report("first keyword index", first, "s")
    report("  times the floor", first / floor, "x", bulk.TIMES_THE_FLOOR if at_largest else None)

    appends[size] = append_median(bench, corpus, project, files[0])
    target = min(100, 2 * appends.get(1000, 50)) if at_largest else 100
    report(f"append until searchable, median, file of {size // len(files)}", appends[size], "ms", target)
    planned = bench.ask("job.run", name="graduation", dry_run=True)

    time.sleep(11)  # the daemon hands memory back after ten quiet seconds at most
    sizes = [resident(bench)]
    with meanwhile(lambda: sizes.append(resident(bench)), pause=0.05):
        started = time.perf_counter()
        done = [bench.ask("job.run", name=name) for name in ("decay", "graduation")]
        swept = time.perf_counter() - started
    assert (done[1]["changed"], done[1]["examined"]) == (planned["changed"], size + 40)
    assert bench.ask("gc")["transitions"] == []
    report("decay and graduation of everything", swept, "s")
    report("  times the floor", swept / floor, "x", 3 if at_largest else None)
    report("  memory added meanwhile", max(sizes) - sizes[0], "MiB", 10)
    with meanwhile(lambda: bench.ask("job.run", name="graduation")):
        report("append until searchable, during sweeps", append_median(bench, corpus, project, files[0]), "ms", target)
    time.sleep(11)
    report("idle memory, model unloaded", resident(bench), "MiB", 90)

    bench.stop()
    report("restart until ready", bench.start(), "s", 2)
    bench.ask("doctor")
    report("  files read again", len(bench.events("observation.confirmed")), "files", 0)
    bench.stop()


def searching(bench: Bench, corpus: Corpus, size: int, report: Report) -> None:
    project = bench.root / "project"
    bench.configure(schedule=_UNSCHEDULED)
    bench.start()
    waiting = bench.ask("status")["model"]["waiting"]
    seconds = wait_until(lambda: not bench.ask("status")["model"]["waiting"], timeout=4 * 3600, pause=2)
    if waiting:
        report("entries embedded a second", waiting / seconds, "/s")

    def search(*, rerank: bool = False) -> bool:
        query = corpus.phrase(corpus.random.randint(2, 8))
        reply = bench.ask("search", project=project, query=query, rerank=rerank)
        assert reply["mode"] == "hybrid", reply["notices"]
        return bool(reply["reranked"])

    def run(*arguments: str, stdin: str = "") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            [*ECHOKEEP, *arguments], env=bench.env, cwd=project, input=stdin.encode(), capture_output=True, check=True
        )

    injected = []

    def hook() -> None:
        payload = {"session_id": str(next(_NUMBERS)), "cwd": str(project), "prompt": corpus.phrase(20)}
        done = run("hook", "user-prompt-submit", stdin=json.dumps(payload))
        assert not done.stderr, done.stderr
        injected.append(bool(done.stdout))

    search()
    times = [milliseconds(search) for _ in range(300)]
    report("hybrid search at the socket, median", median(times), "ms")
    report("hybrid search at the socket, p95", percentile(times, 0.95), "ms", 100 if size > 10_000 else 30)
    times = [milliseconds(lambda: run("search", corpus.phrase(4), "--no-rerank")) for _ in range(30)]
    report("echokeep search --no-rerank, whole process, median", median(times), "ms", 250)
    report("prompt hook, whole process, p95", percentile([milliseconds(hook) for _ in range(100)], 0.95), "ms", 100)
    # A hook that fails is silent, and quick.
    assert any(injected)
    report("  prompts that injected something", sum(injected), "of 100")
    time.sleep(11)
    report("idle memory, model loaded", resident(bench), "MiB", 300)
    wait_until(lambda: search(rerank=True), pause=0.5)
    times = [milliseconds(lambda: search(rerank=True)) for _ in range(60)]
    report("reranked search at the socket, median", median(times), "ms")
    report("reranked search at the socket, p95", percentile(times, 0.95), "ms", 2000)
    time.sleep(11)
    report("  memory until the reranking model is unloaded", resident(bench), "MiB")
    bench.stop()


def embedding_again(report: Report) -> None:
    with throwaway() as bench:
        project, sizes = bench.root / "project", []
        project.mkdir()
        bench.configure()
        bench.start(project)
        for seed in range(3):
            Corpus(seed).write(project, 600)
            bench.ask("doctor")
            wait_until(lambda: not bench.ask("status")["model"]["waiting"], pause=0.5)
            sizes.append(resident(bench))
        report(f"memory: {sizes[0]:.0f} after the first time, and after the third", sizes[-1], "MiB", sizes[0] + 10)


def idle(report: Report, seconds: float, *, model: bool) -> None:
    with throwaway() as bench:
        corpus, projects = Corpus(), [bench.root / f"project-{number}" for number in range(200)]
        for project in projects:
            # One entry cites committed code, so that the stale check has to follow every repository.
            with corpus.write(project, 30, per_file=10)[0].open("a") as end:
                end.write(corpus.entry(30, "`notes.txt`"))
            (project / "notes.txt").write_text(corpus.phrase(20))
            bench.commit(project, "notes.txt")
        bench.configure(embeddings={"enabled": model})
        bench.start()
        bench.ask("run.once" if seconds else "project.add", paths=projects)
        bench.stop()
        report("restart until ready", bench.start(), "s", 2)
        if not seconds:
            return
        if model:
            wait_until(lambda: bench.ask("search", project=projects[0], query="notes")["mode"] == "hybrid", pause=0.5)
        time.sleep(10)
        before = cpu_seconds(bench)
        time.sleep(seconds)
        report(f"CPU over {seconds:.0f} s", (cpu_seconds(bench) - before) / seconds * 100, "%", 0.1)
        daemon, *children = family(bench)
        report("memory of the daemon", daemon.memory_info().rss / MIB, "MiB", 90)
        if children:
            report("  with the model's process", resident(bench), "MiB", 300)
        report("threads", daemon.num_threads(), "")
        (projects[-1] / "notes.txt").unlink()
        bench.commit(projects[-1], "notes.txt")
        assert len(bench.ask("stale.list", project=projects[-1])["entries"]) == 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[1000, 10_000, LARGEST])
    parser.add_argument(
        "--model-up-to", type=int, default=1000, help="the largest size to embed and search; 0 for none"
    )
    parser.add_argument("--bulk", nargs="*", choices=bulk.PARTS, default=list(bulk.PARTS), help="parts of bench.bulk")
    parser.add_argument(
        "--idle-seconds", type=float, default=0, help="1200 holds the routine jobs; -1 skips the restart too"
    )
    parser.add_argument("--soak-events", type=int, default=0, help="100000 shows whether the daemon levels off")
    options = parser.parse_args()
    # An installation has its bytecode, and a checkout may not.
    for package in ("daemon", "echokeep", "jobs", "watchers"):
        compileall.compile_dir(REPOSITORY / package, quiet=1)
    report, appends = Report(), dict[int, float]()
    for size in options.sizes:
        print(f"{size:,} entries")
        with throwaway() as bench:
            corpus = Corpus()
            indexing(bench, corpus, size, report, appends)
            if size <= options.model_up_to:
                searching(bench, corpus, size, report)
    for part in options.bulk:
        print(bulk.PARTS[part].__doc__)
        bulk.PARTS[part](report)
    if options.soak_events:
        print(f"soak of {options.soak_events:,} file events")
        soak(options.soak_events, report)
        if options.model_up_to:
            print("600 entries embedded three times over")
            embedding_again(report)
    if options.idle_seconds >= 0:
        print("200 projects")
        idle(report, options.idle_seconds, model=bool(options.model_up_to and options.idle_seconds))
    return int(report.missed)


if __name__ == "__main__":
    sys.exit(main())
