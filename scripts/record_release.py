"""Records what a release promises, for tests/releases: python -m scripts.record_release CHECKOUT

It runs the checkout's executable in a temporary HOME, and needs git and Postgres.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from bench.postgres import OWNER, Cluster, binaries
from scripts.release import home, interface, tour
from scripts.release.machine import Machine

RECORDINGS = Path(__file__).resolve().parents[1] / "tests" / "releases"


def record(checkout: Path, root: Path, cluster: Cluster) -> dict[str, str]:
    """The recording's files, by name."""
    machine, teammate = Machine(checkout, root / "a"), Machine(checkout, root / "b")
    cluster.sql("postgres", 'CREATE ROLE "dev-b" LOGIN')
    database = cluster.create_database()
    with machine.daemon():
        tour.take(machine)
        public = interface.dumps(machine.seen | interface.commands(checkout) | interface.documented(checkout))
        machine.seen.clear()
        teammate.run("project add")
        tour.share(machine, teammate, url=cluster.url(database, OWNER), teammate_url=cluster.url(database, "dev-b"))
        team = {subject: facts for subject, facts in (teammate.seen | machine.seen).items() if ": team " in subject}
        # A change that has not been sent yet.
        machine.run("save 'Refunds take three days.' --title Refunds")
        lines = map(json.loads, machine.execute(["export"])[1].splitlines())
        here = (str(machine.project), None)
        shown = [
            machine.run("show {}", row["id"]) for row in lines if row["type"] == "entry" and row["project"] in here
        ]
        answers = {line: machine.run(line) for line in (*tour.READINGS, "team status")}
        export = machine.execute(["export"])[1]
    files = {
        "interface.txt": public,
        "team_interface.txt": interface.dumps(team),
        "settings.toml": interface.settings(checkout),
        "store.sql": "\n".join(home.dump_store(machine)) + "\n",
        "files.json": json.dumps(home.dump_files(machine), indent=1, ensure_ascii=False) + "\n",
        "commits.txt": machine.git("fast-export main"),
        "export.jsonl": export,
        "answers.json": json.dumps(answers, indent=1, ensure_ascii=False) + "\n",
        "entries.jsonl": "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in shown),
    }
    # The server's folder is given the machine's own name, where no server will be listening.
    return {
        name: home.with_placeholders(home.with_placeholders(text, machine.root), cluster.folder)
        for name, text in files.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a git checkout of the release")
    checkout = parser.parse_args().checkout.resolve()
    commit = subprocess.check_output(["git", "-C", checkout, "rev-parse", "--short=7", "HEAD"], text=True).strip()
    cluster = Cluster(binaries() or parser.error("Postgres (initdb) is not installed"), fsync=False)
    try:
        with tempfile.TemporaryDirectory() as root:
            files = record(checkout, Path(root).resolve(), cluster)
    finally:
        cluster.destroy()
    (RECORDINGS / commit).mkdir(exist_ok=True)
    for name, text in files.items():
        (RECORDINGS / commit / name).write_text(text, encoding="utf-8")
    print(RECORDINGS / commit)


if __name__ == "__main__":
    main()
