"""What consolidating costs, without the model: python -m bench.consolidation [ENTRIES]"""

import os
import sys
import time
from statistics import median
from unittest.mock import patch

from bench.harness import Corpus, throwaway, wait_until
from daemon.app import App, open_app
from echokeep.base.home import Home
from echokeep.memory import projects
from echokeep.services import suggestions
from echokeep.services.consolidation import comparison
from echokeep.services.consolidation.consolidate import consolidate

SAMPLE = 1000
MOST_NEIGHBOURS = 24
# The first round over this many outlasts the requests that are timed during it.
FIRST_ROUND, REQUESTS = 3000, 15


def timed(what: str, app: App) -> int:
    """Returns how many pairs were judged."""
    with patch.object(comparison, "judge", wraps=comparison.judge) as judge:  # type: ignore[attr-defined]
        start = time.process_time()
        compared = consolidate(app).compared
        spent = (time.process_time() - start) * 1000
    print(f"{what}: {compared:,} entries and {judge.call_count:,} pairs in {spent:,.1f} ms of CPU")
    return judge.call_count


def beside_a_first_round() -> bool:
    """Times a hook and a save in the real daemon. False if the round ended too soon to tell."""
    with throwaway() as bench:
        project, corpus = bench.root / "project", Corpus()
        corpus.write(project, FIRST_ROUND)
        bench.start(project)

        def milliseconds(operation: str, **arguments: str) -> float:
            time.sleep(0.03)
            start = time.perf_counter()
            bench.ask(operation, project=project, **arguments)
            return (time.perf_counter() - start) * 1000

        def report(when: str) -> None:
            prompts = [corpus.phrase(12) for _ in range(REQUESTS)]
            hook = median(milliseconds("hook.event", event="user-prompt-submit", session=p, prompt=p) for p in prompts)
            save = median(milliseconds("save", content=corpus.phrase(20)) for _ in prompts)
            print(f"{when} a first round, medians at the socket: prompt hook {hook:.0f} ms, save {save:.0f} ms")

        def has_run(job: str) -> bool:
            return any(event["job"] == job for event in bench.events("job.finished"))

        wait_until(lambda: has_run("doctor") and has_run("upkeep"), pause=0.1)
        report("During")
        overlapped = not has_run("consolidate")
        wait_until(lambda: has_run("consolidate"), pause=0.5)
        report("After")
    if not overlapped:
        print("The round ended before the last request.")
    return overlapped


def among(entries: int) -> bool:
    with throwaway() as bench:
        os.environ.update(bench.env)
        folder = bench.root / "project"
        Corpus().write(folder, entries)
        decisions = folder / ".rune/echoes/team/MEMORY.md"
        decisions.parent.mkdir()
        old = "## Notes — Database (2026-01-05)\n\nTests use SQLite only.\n\n"
        decisions.write_text(old)
        home = Home.from_environment()
        home.create()
        with open_app(home, to_stderr=False) as app:
            project = projects.ensure(app, str(folder))
            app.catch_up()
            with app.store.write() as db:
                db.execute("UPDATE entries SET compared = 1 WHERE pk > ?", (SAMPLE,))
            timed(f"A sample of the first round, among {entries:,}", app)
            timed("With nothing new", app)
            decisions.write_text(f"{old}## Notes — Change (2026-06-05)\n\nDecision changed: tests use Postgres.\n")
            app.catch_up()
            pairs = timed("With one new entry", app)
            found = any("SQLite" in each.reason for each in suggestions.listed(app, [project.id], "open").suggestions)
    print("It found the entry that it reverses." if found else "It missed the entry that it reverses.")
    return found and pairs <= MOST_NEIGHBOURS


if __name__ == "__main__":
    sys.exit(not all([beside_a_first_round(), among(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)]))
