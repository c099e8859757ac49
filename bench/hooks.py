"""How long each hook takes, as a whole process, among many lessons: python -m bench.hooks [--model FOLDER]"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bench.harness import Bench, Corpus, percentile, throwaway

EXECUTABLE = Path(sys.executable).with_name("echokeep")
TIMES_PYTHON = 4
MOST_MILLISECONDS = 100
_PROGRAMS = ("git", "npm", "pip", "cargo", "make", "docker", "kubectl", "pytest", "just", "go", "uv", "pnpm")
_GUARDS = 20
_PER_FILE = 500

Payload = dict[str, object]


class Lessons:
    """Seeded rules that forbid, require and cite as real ones do, and the moments that they are about."""

    def __init__(self) -> None:
        self.corpus = Corpus()
        self.commands: list[str] = []
        self.paths: list[str] = []
        self.errors: list[str] = []

    def word(self) -> str:
        return self.corpus.random.choice(self.corpus.words)

    def command(self) -> str:
        return f"{self.corpus.random.choice(_PROGRAMS)} {self.word()} --{self.word()}"

    def path(self) -> str:
        return f"src/{self.word()}/{self.word()}.py"

    def rule(self, number: int) -> str:
        command, path, reason = self.command(), self.path(), self.corpus.phrase(20)
        self.commands.append(command)
        self.paths.append(path)
        self.errors.append(error := self.corpus.phrase(6))
        shapes = (
            f"Never run `{command}`; use `{self.command()}`, since {reason}.",
            f"Always run `{self.command()}` after changing `{path}`: {reason}.",
            f"Do not call `{self.word()}_{self.word()}()` in `{path}`; {reason}.",
            f"If `{command}` fails with `{error}`, {reason}.",
            f"{reason.capitalize()}.\n  **When**: `command:{command}`, `path:{path}`",
        )
        return shapes[number % len(shapes)]

    def write(self, project: Path, count: int) -> None:
        """Half in instruction files, half as echoes."""
        for first in range(0, count, _PER_FILE):
            rules = [(n, self.rule(n)) for n in range(first, min(first + _PER_FILE, count))]
            if first // _PER_FILE % 2:
                file, text = project / f".cursor/rules/{first}.md", "".join(f"- {rule}\n" for _, rule in rules)
            else:
                file = project / f".rune/echoes/role-{first}/MEMORY.md"
                text = "".join(f"## Inscribed — {self.corpus.phrase(4)} {n}\n\n{rule}\n\n" for n, rule in rules)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)

    def moments(self, project: Path) -> dict[str, tuple[str, Callable[[], Payload]]]:
        """Every other command and path is one that a lesson names."""
        choose = self.corpus.random.choice

        def shell() -> Payload:
            line = choose((self.command(), choose(self.commands)))
            return {"tool_name": "Bash", "tool_input": {"command": f"cd api && FOO=1 {line} | tail -5"}}

        def file(tool: str) -> Payload:
            path = project / choose((self.path(), choose(self.paths)))
            return {"tool_name": tool, "tool_input": {"file_path": str(path), "new_string": self.corpus.phrase(150)}}

        def failure() -> Payload:
            number = choose(range(len(self.errors)))
            error = f"{self.corpus.phrase(200)}\nError: {self.errors[number]}"
            return {"tool_name": "Bash", "tool_input": {"command": self.commands[number]}, "error": error}

        return {
            "command": ("pre-tool-use", shell),
            "after a command": ("post-tool-use", shell),
            "failure": ("post-tool-use-failure", failure),
            "edit": ("pre-tool-use", lambda: file("Edit")),
            "after an edit": ("post-tool-use", lambda: file("Edit")),
            "read": ("post-tool-use", lambda: file("Read")),
            "prompt": ("user-prompt-submit", lambda: {"prompt": f"{self.corpus.phrase(12)} {choose(self.commands)}"}),
            "session start": ("session-start", lambda: {"source": "clear"}),
            "subagent start": ("subagent-start", lambda: {"agent_id": self.word(), "agent_type": "general-purpose"}),
            "compaction": ("pre-compact", dict),
            "session end": ("session-end", dict),
        }


def timed(bench: Bench, command: list[str | Path], payload: Payload) -> tuple[float, bytes]:
    data, started = json.dumps(payload).encode(), time.perf_counter()
    done = subprocess.run(command, env=bench.env, input=data, capture_output=True, check=True)
    if done.stderr:
        raise RuntimeError(done.stderr.decode())
    return (time.perf_counter() - started) * 1000, done.stdout


def prepare(bench: Bench, project: Path, lessons: Lessons, count: int) -> None:
    lessons.write(project, count)
    subprocess.run([EXECUTABLE, "run", "--once", project], env=bench.env, capture_output=True, check=True)
    bench.start()
    entries = bench.ask("list", project=project)["entries"]
    if len(entries) != count:
        raise RuntimeError(f"{len(entries)} of {count} lessons were indexed")
    for entry in [each for each in entries if "**When**" in each["content"]][:_GUARDS]:
        bench.ask("guards.set", project=project, id=entry["id"], mode="once", confirmed_by="--yes")
    bench.ask("search", project=project, query="warm the model", record=False)
    bench.ask("deliveries.why", project=project, command="git status")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=100, help="of each event")
    parser.add_argument("--model", type=Path, help="the embedding model's folder; without it, keywords only")
    arguments, lessons, met = parser.parse_args(), Lessons(), True
    with throwaway() as bench:
        # An installed package has its bytecode, as Python's own start does.
        bench.env.pop("PYTHONDONTWRITEBYTECODE", None)
        if arguments.model:
            bench.configure(
                embeddings={"enabled": True, "model": str(arguments.model.resolve())}, rerank={"enabled": False}
            )
        project = bench.root / "project"
        prepare(bench, project, lessons, arguments.lessons)
        print(f"{'event':<16}{'median':>10}{'p95':>10}{'× Python':>10}{'answered':>10}")
        for name, (event, payload) in lessons.moments(project).items():
            bare, hooks, answered = [], [], 0
            # In turns, so that the machine's load weighs on both alike.
            for run in range(arguments.runs):
                bare.append(timed(bench, [sys.executable, "-c", "pass"], {})[0])
                common = {"session_id": f"session-{run // 10}", "cwd": str(project)}
                took, said = timed(bench, [EXECUTABLE, "hook", event], common | payload())
                hooks.append(took)
                answered += bool(said)
            ratio, slow = median(hooks) / median(bare), percentile(hooks, 0.95)
            # A hook that fails is silent, and quick.
            misses = slow > MOST_MILLISECONDS or (name == "command" and (ratio > TIMES_PYTHON or not answered))
            met &= not misses
            row = f"{name:<16}{median(hooks):>7.0f} ms{slow:>7.0f} ms{ratio:>10.1f}{answered:>10}"
            print(row + "  MISSED" * misses, flush=True)
    return not met


if __name__ == "__main__":
    sys.exit(main())
