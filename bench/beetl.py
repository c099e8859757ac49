"""How soon an edit of a finished session is logged, and a new session mirrored: python -m bench.beetl"""

import argparse
import json
import sys
import time
from datetime import datetime
from pathlib import Path

from bench.harness import Bench, Corpus, percentile, throwaway, wait_until

_TARGET_SECONDS = 1.0


def _write(project: Path, number: int, corpus: Corpus) -> None:
    session = {"id": f"s{number}", "status": "resolved", "title": corpus.phrase(6), "rootCause": corpus.phrase(30)}
    (project / ".beetl" / "sessions" / f"s{number}.json").write_text(json.dumps(session))


def _settle(bench: Bench) -> float:
    return wait_until(lambda: not any(bench.ask("queue.list")["queue"].values()), pause=0.1)


def _edit_seconds(bench: Bench, project: Path, number: int, corpus: Corpus) -> float:
    def logged() -> list[str]:
        events = bench.events("doctor.finding")
        return [e["timestamp"] for e in events if e["code"] == "TERMINAL_EDITED" and f"/s{number}." in e["path"]]

    started = time.time()
    _write(project, number, corpus)
    wait_until(logged, pause=0.05)
    return datetime.fromisoformat(logged()[0]).timestamp() - started


def _mirror_seconds(bench: Bench, project: Path, number: int, corpus: Corpus) -> float:
    registry = bench.root / "user" / ".beetl" / "registry.json"
    _write(project, number, corpus)
    return wait_until(lambda: f'"s{number}"' in registry.read_text())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=2000)
    parser.add_argument("--edits", type=int, default=30)
    options = parser.parse_args()
    corpus = Corpus()
    with throwaway() as bench:
        project = bench.root / "project"
        (project / ".beetl" / "sessions").mkdir(parents=True)
        (project / ".beetl" / "config.json").write_text('{"global": {"enabled": true}}')
        for number in range(options.sessions):
            _write(project, number, corpus)
        bench.start(project)
        first = _settle(bench)
        edits, mirrors = [], []
        for number in range(min(options.edits, options.sessions)):
            edits.append(_edit_seconds(bench, project, number, corpus))
            _settle(bench)
            mirrors.append(_mirror_seconds(bench, project, options.sessions + number, corpus))
            _settle(bench)
    print(f"first sync of {options.sessions} sessions: {first:.1f} s")
    for label, seconds in (("edit to TERMINAL_EDITED", edits), ("new session to registry", mirrors)):
        print(f"{label}: median {percentile(seconds, 0.5) * 1000:.0f} ms, worst {max(seconds) * 1000:.0f} ms")
    return int(max(edits) > _TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
