"""What consolidating costs, without the model: python -m bench.consolidation [ENTRIES]"""

import os
import sys
import time

from bench.harness import Corpus, throwaway
from daemon.app import App, open_app
from echokeep.base.home import Home
from echokeep.memory import projects
from echokeep.services import suggestions
from echokeep.services.consolidation.consolidate import consolidate

SAMPLE = 1000


def timed(what: str, app: App) -> None:
    start = time.process_time()
    compared = consolidate(app).compared
    print(f"{what}: {compared:,} compared in {(time.process_time() - start) * 1000:,.1f} ms of CPU")


def main(entries: int) -> bool:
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
            timed("With one new entry", app)
            found = any("SQLite" in each.reason for each in suggestions.listed(app, [project.id], "open").suggestions)
    print("It found the entry that it reverses." if found else "It missed the entry that it reverses.")
    return found


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000))
