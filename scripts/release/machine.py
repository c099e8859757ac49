"""One user of some checkout's executable, in a HOME of their own. It notes the shape of every answer."""

import json
import os
import shlex
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scripts.release.interface import Interface, shape

# Nothing is scheduled, so that the same commands always give the same answers.
CONFIG = """\
embeddings.enabled = false
watch = {events = false, settle_seconds = 0, fallback_seconds = 3600}
schedule = {decay_seconds = 0, graduation_seconds = 0, rescan_seconds = 0, doctor_seconds = 0}
recall.capture_prompts = true
team.sync_seconds = 0
"""


class Machine:
    def __init__(self, checkout: Path, root: Path) -> None:
        self.executable = [sys.executable, str(checkout / "echokeep_launcher.py")]
        self.root, self.project, self.home = root, root / "shop", root / "home"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(root / "user"), "ECHOKEEP_HOME": str(self.home)}
        self.seen: Interface = defaultdict(set)
        self.project.mkdir(parents=True, exist_ok=True)
        self.write("user/.gitconfig", "[user]\nname = tester\nemail = tester@example.invalid\n")
        self.write("home/config.toml", CONFIG)

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def git(self, line: str, stdin: str = "") -> str:
        return subprocess.check_output(["git", *line.split()], cwd=self.project, env=self.env, input=stdin, text=True)

    def commit_sources(self) -> None:
        for line in ("-c init.defaultBranch=main init -q", "add src", "commit -q -m Change"):
            self.git(line)

    def execute(self, arguments: list[str], stdin: str = "") -> tuple[int, str]:
        """The exit code and the standard output."""
        done = self.spawn(arguments, stdin)
        return done.returncode, done.stdout

    def spawn(self, arguments: list[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
        command = [*self.executable, *arguments]
        return subprocess.run(command, cwd=self.project, env=self.env, input=stdin, capture_output=True, text=True)

    def run(self, line: str, *values: object, stdin: str = "", code: int = 0) -> Any:
        """Run a command with `--json`. Each `{}` takes a value, so the line is the same in every run."""
        rest = iter(values)
        arguments = [str(next(rest)) if word == "{}" else word for word in shlex.split(line)]
        got, output = self.execute([*arguments, "--json"], stdin)
        if got != code:
            raise RuntimeError(f"`echokeep {line}` exited with {got}, not {code}: {output}")
        reply = json.loads(output)
        self.seen[f"json: {line}"] |= {*shape(reply), f"exit={code}"}
        return reply

    def hook(self, event: str, **payload: object) -> str:
        done = self.spawn(["hook", event], json.dumps({"session_id": "session-1", "cwd": str(self.project), **payload}))
        self.seen[f"hook: {event}"] |= {*shape(json.loads(done.stdout or "{}")), f"exit={done.returncode}"}
        return done.stdout

    @contextmanager
    def daemon(self) -> Iterator[None]:
        log = self.root / "daemon.log"
        with log.open("w") as file:
            process = subprocess.Popen([*self.executable, "run"], cwd=self.root, env=self.env, stderr=file)
        try:
            deadline = time.monotonic() + 120
            while "daemon.ready" not in log.read_text():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"the daemon did not start: {log.read_text()}")
                time.sleep(0.02)
            yield
        finally:
            process.terminate()
            process.wait()
            log.unlink()
