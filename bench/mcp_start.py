"""How soon `echokeep mcp` lists its tools, and what it costs. `python -m bench.mcp_start`; exits 1 on a miss."""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import psutil

from bench.harness import ECHOKEEP, Bench, throwaway

_ROUNDS, _MOST_STARTS, _MOST_MIB = 7, 20, 30
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def _bare_start() -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", "pass"], check=True)
    return time.perf_counter() - started


def _mib(process: psutil.Process) -> float:
    return float(process.memory_info().rss / 2**20)


def _session(bench: Bench, project: Path) -> tuple[float, float, int]:
    """The seconds until the tools were listed, the relay's MiB after a search, and the list's tokens."""
    started = time.perf_counter()
    command, pipe = [*ECHOKEEP, "mcp", "--tools", "auto"], subprocess.PIPE
    with subprocess.Popen(command, cwd=project, env=bench.env, stdin=pipe, stdout=pipe, text=True) as relay:

        def send(**message: object) -> str:
            assert relay.stdin and relay.stdout
            print(json.dumps({"jsonrpc": "2.0", **message}), file=relay.stdin, flush=True)
            return json.dumps(json.loads(relay.stdout.readline())["result"]) if "id" in message else ""

        send(id=1, method="initialize", params=_HELLO)
        send(method="notifications/initialized")
        listed = send(id=2, method="tools/list")
        seconds = time.perf_counter() - started
        send(id=3, method="tools/call", params={"name": "memory_search", "arguments": {"query": "retry"}})
        return seconds, _mib(psutil.Process(relay.pid)), len(listed) // 4


def main() -> int:
    with throwaway() as bench:
        project = bench.root / "project"
        project.mkdir()
        (bench.root / "user" / ".codex").mkdir()
        bench.start()
        assert bench.process
        daemon = psutil.Process(bench.process.pid)
        setup = [*ECHOKEEP, "setup", "--yes", "--no-service"]
        subprocess.run(setup, cwd=project, env=bench.env, check=True, capture_output=True)
        rounds, host_mib = [], 0.0
        for _ in range(_ROUNDS):
            # Each round is a first window's, for which the shared process has yet to start.
            rounds.append((median(_bare_start() for _ in range(5)), *_session(bench, project)))
            for child in daemon.children():
                if "daemon.mcp.host" in child.cmdline():
                    host_mib = _mib(child)
                    child.kill()
                    psutil.wait_procs([child])
    bare, seconds, mib, tokens = map(median, zip(*rounds, strict=True))
    print(f"tools listed after {seconds * 1000:.0f} ms, {seconds / bare:.1f} times a bare start of Python")
    print(f"relay {mib:.0f} MiB, shared process {host_mib:.0f} MiB, core tools {tokens} tokens")
    return int(seconds / bare > _MOST_STARTS or mib > _MOST_MIB)


if __name__ == "__main__":
    sys.exit(main())
