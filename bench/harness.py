"""What the benchmarks share: a throwaway home, a real daemon in it, and a synthetic corpus."""

import json
import os
import pydoc_data.topics
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any

import tomlkit

from daemon import protocol

REPOSITORY = Path(__file__).resolve().parents[1]
ECHOKEEP = [sys.executable, str(REPOSITORY / "echokeep_launcher.py")]


def wait_until(condition: Callable[[], object], *, timeout: float = 600, pause: float = 0.005) -> float:
    """Seconds until the condition held."""
    started = time.perf_counter()
    while not condition():
        if time.perf_counter() - started > timeout:
            raise TimeoutError("the condition never came true")
        time.sleep(pause)
    return time.perf_counter() - started


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


class Bench:
    """A HOME of its own."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.home = self.root / "home"
        self.home.mkdir(parents=True, exist_ok=True)
        (self.root / "user").mkdir(exist_ok=True)
        foreign = ("XDG_", "ECHOKEEP_", "CLAUDE_", "BEETL_", "CODEX_", "GEMINI_")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        self.env |= {"HOME": str(self.root / "user"), "ECHOKEEP_HOME": str(self.home)}
        self.process: subprocess.Popen[bytes] | None = None
        self.configure(embeddings={"enabled": False})

    def configure(self, **sections: dict[str, object]) -> None:
        """Replace config.toml."""
        (self.home / "config.toml").write_text(tomlkit.dumps(sections))

    def ask(self, operation: str, /, **arguments: object) -> dict[str, Any]:
        connection = protocol.connect(self.home / "daemon.sock")
        if not connection:
            raise ConnectionError("no daemon is running")
        return protocol.exchange(connection, operation, json.loads(json.dumps(arguments, default=str)))

    def events(self, name: str) -> list[dict[str, Any]]:
        lines = (self.root / "stderr.log").read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines if f'"event": "{name}"' in line]

    def start(self, *projects: Path) -> float:
        """Start the daemon, and return the seconds until it was ready."""
        with (self.root / "stderr.log").open("wb") as log:
            self.process = subprocess.Popen([*ECHOKEEP, "run", *projects], env=self.env, stderr=log)
        return wait_until(lambda: self.events("daemon.ready"), timeout=120)

    def commit(self, project: Path, what: str) -> None:
        """Make the project a repository if it is none, and commit one file or folder."""
        who = ("-c", "user.name=tester", "-c", "user.email=tester@example.invalid", "-c", "gc.auto=0")
        for arguments in (("init", "-q"), ("add", what), ("commit", "-q", "-m", "change")):
            subprocess.run(["git", *who, "-C", project, *arguments], check=True, env=self.env, capture_output=True)

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            self.process.wait()
            self.process = None


@contextmanager
def throwaway() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(prefix="echokeep-") as folder:
        bench = Bench(Path(folder))
        try:
            yield bench
        finally:
            bench.stop()


class Corpus:
    """Seeded entries of about 400 bytes, from English words used as often as Zipf's law has it."""

    def __init__(self, seed: int = 1) -> None:
        self.random = random.Random(seed)
        self.words = _vocabulary()
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def phrase(self, words: int) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self._weights, k=words))

    def entry(self, number: int, extra: str = "") -> str:
        tier = self.random.choice(("Inscribed", "Inscribed", "Etched", "Observations", "Traced"))
        day = f"{self.random.randint(2020, 2025)}-{self.random.randint(1, 12):02}-{self.random.randint(1, 28):02}"
        # In a sentence of its own: straight after a word such as "pass", it would be redacted as a password.
        extra = f"\nSee {extra}." if extra else ""
        return (
            f"## {tier} — {self.phrase(5)} {number} ({day})\n\n**Source**: `bench:{number}`\n"
            f"**Confidence**: HIGH\n\n{self.phrase(52)} {extra}\n\n"
        )

    def write(self, project: Path, entries: int, *, per_file: int = 1000) -> list[Path]:
        files = []
        for first in range(0, entries, per_file):
            file = project / ".rune" / "echoes" / f"role-{first // per_file}" / "MEMORY.md"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(map(self.entry, range(first, min(first + per_file, entries)))))
            files.append(file)
        return files


def _vocabulary() -> list[str]:
    """The words of the language reference that ships with Python, most frequent first."""
    topics = " ".join(pydoc_data.topics.topics.values()).lower()
    return [word for word, _ in Counter(re.findall(r"[a-z]{2,}", topics)).most_common()]
