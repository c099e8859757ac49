"""Bulk work: what it costs, how that grows, and how long others wait meanwhile. `bench.speed` runs these."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from bench.floor import floor_seconds
from bench.harness import ECHOKEEP, Bench, Corpus, throwaway, wait_until
from bench.measuring import Report, cpu_seconds, meanwhile, milliseconds

TIMES_THE_FLOOR = 2.5
_LONGEST_WAIT_MS = 500
# How much more each item may cost when there are several times as many.
_LINEAR = 1.5
_NUMBERS = count(10**7)


@contextmanager
def _daemon(*, compares: bool = False) -> Iterator[Bench]:
    """With keywords only. Unless it `compares`, the job that would add its CPU time to a figure is off."""
    with throwaway() as bench:
        bench.configure(embeddings={"enabled": False}, schedule={} if compares else {"consolidate_seconds": 0})
        bench.start()
        yield bench


def _cpu_of(bench: Bench, action: Callable[[], object]) -> float:
    before = cpu_seconds(bench)
    action()
    return cpu_seconds(bench) - before


def _echoes(project: Path) -> Path:
    file = project / ".rune/echoes/reviewer/MEMORY.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def shapes(report: Report) -> None:
    """first keyword index of 100,000 entries, with every job on"""
    floor = 0.0
    for per_file in (10_000, 1000, 10):
        with _daemon(compares=True) as bench:
            project = bench.root / "project"
            files = Corpus().write(project, 100_000, per_file=per_file)
            if not floor:  # the texts are the same each time
                report("floor", floor := floor_seconds(files, bench.root / "floor.db"), "s")
            seconds = milliseconds(lambda: bench.ask("project.add", paths=[project])) / 1000  # noqa: B023
            assert bench.ask("status")["projects"][0]["entries"] == 100_000
            report(f"in {len(files):,} files of {per_file:,}", seconds, "s")
            report("  times the floor", seconds / floor, "x", TIMES_THE_FLOOR if per_file >= 1000 else None)


@contextmanager
def _another_project_at_work(bench: Bench, project: Path, report: Report) -> Iterator[None]:
    corpus, waits = Corpus(2), dict[str, list[float]]()

    def save() -> None:
        number = next(_NUMBERS)
        assert bench.ask("save", project=project, content=f"{corpus.phrase(20)} {number}")["status"] == "saved"

    def hook() -> None:
        payload = {"session_id": str(next(_NUMBERS)), "cwd": str(project), "prompt": "how are walrus tusks polished"}
        command = [*ECHOKEEP, "hook", "user-prompt-submit"]
        done = subprocess.run(command, env=bench.env, input=json.dumps(payload).encode(), capture_output=True)
        assert b"tusks" in done.stdout, done

    def append() -> None:
        word = f"qq{next(_NUMBERS)}"
        with _echoes(project).open("a") as end:
            end.write(corpus.entry(0, word))
        wait_until(lambda: bench.ask("search", project=project, query=word, record=False, archived=True)["results"])

    def one_of_each() -> None:
        for action in (save, hook, append):
            waits.setdefault(action.__name__, []).append(milliseconds(action))

    one_of_each()
    waits.clear()
    with meanwhile(one_of_each, pause=0.1):
        yield
    assert len(waits) == 3
    for name, times in waits.items():
        report(f"  longest {name}, of {len(times)}", max(times), "ms", _LONGEST_WAIT_MS)


def waiting(report: Report) -> None:
    """another project, beside bulk work on 60,000 entries in one file"""
    with _daemon(compares=True) as bench:
        small, large = bench.root / "small", bench.root / "large"
        _echoes(small).write_text("## Etched — Walrus tusks (2026-01-05)\n\nWalrus tusks are polished with chalk.\n\n")
        [file] = Corpus().write(large, 60_000, per_file=60_000)
        bench.ask("project.add", paths=[small])

        def rewrite(text: str) -> None:
            (draft := bench.root / "draft").write_text(text)
            draft.replace(file)
            bench.ask("project.add", paths=[large])

        steps: dict[str, Callable[[], object]] = {
            "first index": lambda: bench.ask("project.add", paths=[large]),
            "the jobs that follow it": lambda: time.sleep(10),
            "an entry put on top": lambda: rewrite(Corpus(3).entry(0) + file.read_text()),
            "the file emptied": lambda: rewrite(""),
        }
        for name, step in steps.items():
            print(f"  {name}")
            with _another_project_at_work(bench, small, report):
                step()


def _on_one_topic(project: Path, entries: int) -> None:
    texts = (f"## Notes — Step {n} (2026-01-05)\n**Tags**: topic:release\n\nWay {n}.\n\n" for n in range(entries))
    _echoes(project).write_text("".join(texts))


def _in_a_chain(project: Path, entries: int) -> None:
    texts = (f"## Notes — Step {n} (2026-01-05)\n**Supersedes**: Step {n - 1}\n\nWay {n}.\n\n" for n in range(entries))
    _echoes(project).write_text("".join(texts))


def _small_files(folder: str) -> Callable[[Path, int], None]:
    def write(project: Path, files: int) -> None:
        corpus = Corpus()
        (project / folder).mkdir(parents=True)
        for number in range(files):
            (project / folder / f"{number}.md").write_text(f"# Note {number}\n\n- Always {corpus.phrase(20)}.\n")

    return write


def growth(report: Report) -> None:
    """CPU time of the daemon for each item, among few and among many"""
    kinds = {
        "entries on one topic": (_on_one_topic, 3000, 12_000, False),
        "entries that each supersede the last": (_in_a_chain, 3000, 12_000, False),
        "Claude's memory files": (_small_files(".claude/memory"), 1000, 4000, True),
        "rule files": (_small_files(".claude/rules"), 1000, 4000, True),
    }
    for name, (write, few, many, all_stand) in kinds.items():
        costs = []
        for items in (few, many):
            with _daemon() as bench:
                write(project := bench.root / "project", items)
                costs.append(_cpu_of(bench, lambda: bench.ask("project.add", paths=[project])) / items * 1000)
                assert bench.ask("status")["projects"][0]["entries"] == (items if all_stand else 1)
        report(f"{name}: {few:,}", costs[0], "ms")
        report(f"  {many:,}", costs[1], "ms", costs[0] * _LINEAR)


def projects(report: Report) -> None:
    """CPU time of the daemon for each project, added one by one"""
    with _daemon() as bench:

        def add(numbers: range) -> None:
            for number in numbers:
                corpus.write(project := bench.root / f"project-{number}", 5)
                bench.ask("project.add", paths=[project])

        corpus = Corpus()
        first = _cpu_of(bench, lambda: add(range(100))) / 100 * 1000
        report("the first 100", first, "ms")
        report("900 more", _cpu_of(bench, lambda: add(range(100, 1000))) / 900 * 1000, "ms", first * _LINEAR)


def listing(report: Report) -> None:
    """CPU time of `echokeep list` with 10,000 entries"""
    with _daemon() as bench:
        Corpus().write(project := bench.root / "project", 10_000)
        bench.ask("project.add", paths=[project])

        def seconds(*flags: str) -> float:
            before = sum(os.times()[2:4])
            subprocess.run([*ECHOKEEP, "list", *flags], env=bench.env, cwd=project, capture_output=True, check=True)
            return sum(os.times()[2:4]) - before

        report("with --json", as_json := seconds("--json"), "s")
        report("as a table", seconds(), "s", 2 * as_json)


PARTS: dict[str, Callable[[Report], None]] = {
    part.__name__: part for part in (shapes, waiting, growth, projects, listing)
}
