"""How fast transcripts are read, and how saves and hooks fare meanwhile: python -m bench.history [--mebibytes N]

Exits 1 if a target is missed.
"""

import argparse
import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from statistics import median
from uuid import UUID

import psutil

from bench.harness import Bench, Corpus, percentile, throwaway, wait_until
from daemon import protocol
from echokeep.sources.claude.layout import folder_pattern

MIB = 2**20
_APPENDS = 30


class Transcripts:
    """Seeded Claude Code sessions. A third of the lines are progress, and most bytes are tools' results."""

    def __init__(self, bench: Bench, project: Path) -> None:
        self._corpus, self._project = Corpus(), project
        self._random = self._corpus.random
        self._folder = bench.root / "user/.claude/projects" / folder_pattern(str(project))
        self._folder.mkdir(parents=True)
        self._at = datetime.now(UTC) - timedelta(days=60)
        self._code = "".join(f'\t{self._corpus.phrase(3)}("{self._corpus.phrase(2)}")\n' for _ in range(30_000))
        self.said = 0

    def _id(self) -> str:
        return str(UUID(int=self._random.getrandbits(128)))

    def _contents(self, mean: int) -> str:
        size = min(int(self._random.expovariate(1 / mean)), len(self._code) // 2)
        start = self._random.randrange(len(self._code) // 2)
        return self._code[start : start + size]

    def line(self, session: str, kind: str, content: object, **more: object) -> str:
        self._at += timedelta(seconds=5)
        message: dict[str, object] = {"role": kind, "content": content}
        if kind == "assistant":
            tokens = dict.fromkeys(("input", "output", "cache_read_input", "cache_creation_input"), 1234)
            message |= {"model": "a-model", "id": self._id(), "stop_reason": None, "usage": tokens}
        where = {"cwd": str(self._project), "sessionId": session, "version": "2.1.0", "gitBranch": "main"}
        ids = {"parentUuid": self._id(), "isSidechain": False, "uuid": self._id(), "timestamp": self._at.isoformat()}
        return json.dumps(ids | where | {"type": kind, "message": message} | more, separators=(",", ":")) + "\n"

    def _words(self, number: int) -> str:
        text = self._corpus.phrase(number)
        self.said += len(text)
        return text

    def _turn(self, session: str) -> Iterator[str]:
        yield self.line(session, "user", self._words(25))
        for _ in range(10):
            call, file = f"toolu_{self._id()}", f"{self._project}/src/{self._corpus.phrase(1)}.go"
            tool = self._random.choice(("Bash", "Bash", "Read", "Read", "Edit", "Grep"))
            given = {"command": f"go test {self._corpus.phrase(8)}"} if tool == "Bash" else {"file_path": file}
            failed = tool == "Bash" and self._random.random() < 0.12
            output = f"Exit code 1\nerror: {self._corpus.phrase(200)}" if failed else self._contents(3000)
            if self._random.random() < 0.5:
                yield self.line(session, "assistant", [{"type": "thinking", "thinking": self._contents(1200)}])
                yield self.line(session, "assistant", [{"type": "text", "text": self._words(30)}])
            yield self.line(session, "assistant", [{"type": "tool_use", "id": call, "name": tool, "input": given}])
            for size in (50, 4000):
                yield self.line(
                    session, "progress", None, data={"type": "agent_progress", "text": self._contents(size)}
                )
            result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
            yield self.line(session, "user", [result], toolUseResult={"stdout": output})
        yield self.line(session, "assistant", [{"type": "text", "text": self._words(130)}])

    def write(self, size: float) -> Path:
        path = self._folder / f"{self._id()}.jsonl"
        with path.open("w") as file:
            while file.tell() < size:
                file.writelines(self._turn(path.stem))
        return path


def floor(files: list[Path]) -> float:
    """CPU seconds for a bare `json.loads` of every line."""
    started = time.process_time()
    for file in files:
        with file.open("rb") as lines:
            for line in lines:
                json.loads(line)
    return time.process_time() - started


def _milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


class Run:
    def __init__(self, bench: Bench, project: Path) -> None:
        bench.start(project)
        assert bench.process
        self._bench, self._project, self._daemon = bench, project, psutil.Process(bench.process.pid)
        self._numbers = count()

    def cpu(self) -> float:
        return float(sum(self._daemon.cpu_times()[:2]))

    def turn_on(self, meanwhile: Callable[[], object]) -> int:
        """Calls `meanwhile` again and again until all is read. Returns how often progress was reported."""
        reports: list[int] = []
        connection = protocol.connect(self._bench.home / "daemon.sock")
        arguments = (
            connection,
            "history.on",
            {"project": str(self._project)},
            lambda _, done, __: reports.append(done),
        )
        reading = threading.Thread(target=protocol.exchange, args=arguments)
        reading.start()
        while reading.is_alive():
            meanwhile()
            reading.join(0.1)
        return len(set(reports))

    def memory(self) -> float:
        return float(self._daemon.memory_info().rss / MIB)

    def save_and_hook(self) -> tuple[float, float]:
        ask, number = self._bench.ask, next(self._numbers)
        event = {"event": "user-prompt-submit", "session": "s", "prompt": f"what about lesson {number}"}
        hook = _milliseconds(lambda: ask("hook.event", project=self._project, **event))
        time.sleep(0.05)
        return _milliseconds(lambda: ask("save", project=self._project, content=f"Lesson number {number}")), hook

    def append(self, transcripts: Transcripts, file: Path) -> tuple[float, float]:
        """The median milliseconds until a new line is found, and the daemon's CPU milliseconds for each."""

        def once() -> float:
            word = f"marker{next(self._numbers)}"
            with file.open("a") as lines:
                lines.write(transcripts.line(file.stem, "user", word))
            return 1000 * wait_until(
                lambda: self._bench.ask("history.search", project=self._project, query=word)["results"], pause=0.02
            )

        before = self.cpu()
        return median(once() for _ in range(_APPENDS)), (self.cpu() - before) * 1000 / _APPENDS


def measure(bench: Bench, mebibytes: int) -> Iterator[tuple[str, bool]]:
    (project := bench.root / "project").mkdir()
    transcripts = Transcripts(bench, project)
    large, small = transcripts.write(mebibytes * MIB / 6), transcripts.write(1)
    files = [large, small, *(transcripts.write(MIB) for _ in range(round(mebibytes * 5 / 6 / 1.06)))]
    size = sum(file.stat().st_size for file in files)
    run = Run(bench, project)
    bare = min(floor(files) for _ in range(2))
    memory, before = [run.memory()], run.cpu()
    reports = run.turn_on(lambda: memory.append(run.memory()))
    used, events = run.cpu() - before, bench.ask("history.status", project=project)["events"]
    yield f"{size / MIB:.0f} MiB in {len(files)} files, {transcripts.said / size:.1%} of it said: {events} events", True
    yield f"CPU: {used:.2f} s, {used / bare:.1f} x the {bare:.2f} s of json.loads (target 4)", used <= 4 * bare
    early, peak = max(memory[: len(memory) // 3 + 1]), max(memory)
    yield f"memory: {memory[0]:.0f} MiB before, {early:.0f} in the first third, {peak:.0f} at most", peak < early + 15
    yield f"progress: {reports} reports", reports > 1
    (small_wait, small_cpu), (large_wait, large_cpu) = (run.append(transcripts, file) for file in (small, large))
    yield (
        f"append to {mebibytes / 6:.0f} MiB: {large_wait:.0f} ms, {large_cpu:.1f} ms of CPU;"
        f" to a small one: {small_wait:.0f} ms, {small_cpu:.1f} ms",
        large_cpu < 1.5 * small_cpu,
    )
    bench.ask("history.off", project=project, erase=True)
    usual = [run.save_and_hook() for _ in range(15)]
    busy: list[tuple[float, float]] = []
    run.turn_on(lambda: busy.append(run.save_and_hook()))
    usual += (run.save_and_hook() for _ in range(15))
    for column, name in enumerate(("save", "hook")):
        calm, loaded = ([times[column] for times in each] for each in (usual, busy))
        figures = [f"{median(each):.0f} ms, p95 {percentile(each, 0.95):.0f}" for each in (calm, loaded)]
        yield f"{name}: {figures[0]}; while reading {figures[1]}", median(loaded) < median(calm) + 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mebibytes", type=int, default=300)
    missed = False
    with throwaway() as bench:
        for line, met in measure(bench, parser.parse_args().mebibytes):
            print(line if met else f"{line}  MISSED", flush=True)
            missed |= not met
    sys.exit(missed)


if __name__ == "__main__":
    main()
