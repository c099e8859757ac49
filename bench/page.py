"""How quickly the page's screens answer, with the real daemon: python -m bench.page [--entries N]"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from bench.harness import ECHOKEEP, Bench, Corpus, percentile, throwaway
from bench.measuring import Report, milliseconds

_TARGET_MS = 200
_ROUNDS = 20
_SESSIONS, _COMMANDS, _REQUESTS = 100, 10, 200


@contextmanager
def serving(bench: Bench, project: Path) -> Iterator[str]:
    """The address of a running page."""
    command = [*ECHOKEEP, "ui", "--no-open", "--json"]
    with subprocess.Popen(command, env=bench.env, cwd=project, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.terminate()


def _fill(bench: Bench, project: Path, corpus: Corpus, entries: int) -> list[str]:
    """Entries, questions and deliveries. Returns some entries' ids."""
    corpus.write(project, entries, per_file=10_000)
    # Comparing so many entries would keep one core busy throughout.
    bench.configure(embeddings={"enabled": False}, schedule={"consolidate_seconds": 0})
    bench.start()
    bench.ask("project.add", paths=[project])
    bench.ask("gc")
    ids = [entry["id"] for entry in bench.ask("browse", project=project, limit=_REQUESTS)["entries"]]
    for entry_id in ids:
        bench.ask("verdict.request", project=project, id=entry_id, reason=corpus.phrase(8))
    for number, entry_id in enumerate(ids[:_COMMANDS]):
        bench.ask("triggers", project=project, id=entry_id, add=[f"command:tool{number}"])
        for session in range(_SESSIONS):
            bench.ask(
                "hook.event", event="pre-tool-use", project=project, session=f"s{session}", command=f"tool{number}"
            )
    return ids


def _screens(corpus: Corpus, entry_id: str, number: int) -> dict[str, str]:
    query = corpus.phrase(corpus.random.randint(1, 4))
    return {
        "overview": "",
        "review": "/review",
        "memory": "/memory",
        "memory, a later page": f"/memory?page={2 + number}",
        "memory, filtered": "/memory?tier=etched&kind=echo&since=2023-01-01",
        "search": f"/memory?{urlencode({'q': query})}",
        "search, half typed": f"/memory?{urlencode({'q': query[:-2]})}",
        "entry": f"/entries/{entry_id}",
        "try a command": f"/memory/try?{urlencode({'q': f'tool1 {query}'})}",
        "sessions": "/sessions",
        "session": f"/sessions/told?id=s{number}",
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    report, corpus = Report(), Corpus()
    times: dict[str, list[float]] = {}
    with throwaway() as bench:
        project = bench.root / "project"
        ids = _fill(bench, project, corpus, parser.parse_args().entries)
        with serving(bench, project) as url:
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            home = browser.open(url).url
            for number in range(_ROUNDS + 1):
                for name, path in _screens(corpus, ids[number], number).items():
                    took = milliseconds(lambda: browser.open(home + path).read())  # noqa: B023
                    times.setdefault(name, []).append(took)
    for name, (first, *later) in times.items():
        report(f"{name}: first {first:.0f}, median {median(later):.0f}, p90", percentile(later, 0.9), "ms", _TARGET_MS)
    return report.missed


if __name__ == "__main__":
    sys.exit(main())
