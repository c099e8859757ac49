"""Sharing, with the real executable, real daemons and a real server."""

import json
import random
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

from bench.postgres import OWNER
from echokeep.model.propose import content_hash
from tests.support.sandbox import REPOSITORY, Sandbox, echoes, entry, git, wait_until, write
from tests.support.team import MEMBERS, NAME, cluster, database  # noqa: F401

# ruff: noqa: F811


def test_two_people_set_up_sharing_from_the_command_line(sandbox, tmp_path, cluster):
    name, other = cluster.create_database(), Sandbox(tmp_path / "other")
    write(echoes(sandbox.project), entry("Pool size"))
    assert "Set up the schema" in sandbox.run("team", "init", cluster.url(name, OWNER)).stdout
    assert "Pushed 1, pulled 0." in sandbox.run("team", "enable", "--name", "shop").stdout
    assert sandbox.json("team", "grant", "dev-b") == {"name": "shop", "roles": ["dev-b"]}
    other.run("team", "init", cluster.url(name, "dev-b"))
    other.run("team", "enable", "--name", "shop")
    assert [found["author"] for found in other.json("search", "pool")["results"]] == ["tester"]
    assert "shop" in other.run("team", "status").stdout
    sandbox.run("team", "revoke", "dev-b")
    assert other.json("team", "sync", code=1)["error"]["code"] == "TEAM_NOT_GRANTED"
    assert "no longer shared" in other.run("team", "disable").stdout


def test_without_psycopg_everything_else_works_and_team_says_how_to_install_it(sandbox):
    launcher = "import sys; sys.modules['psycopg'] = None; import echokeep_launcher; echokeep_launcher.main()"

    def run(*arguments):
        command = [sys.executable, "-c", launcher, *arguments]
        return subprocess.run(command, cwd=REPOSITORY, env=sandbox.env, capture_output=True, text=True)

    assert run("run", "--once", str(sandbox.project)).returncode == 0
    assert [job["last_error"] for job in sandbox.json("job", "list")["jobs"] if job["name"] == "team_sync"] == [None]
    error = json.loads(run("team", "init", "postgresql://", "--json").stdout)["error"]
    assert error["code"] == "TEAM_DRIVER_MISSING"
    assert "[team]" in error["fix"]


class Person:
    """A daemon, and an echo file whose entries all three start with."""

    def __init__(self, root, role, url):
        self.box, self.role = Sandbox(root / role), role
        self.box.configure(team={"sync_seconds": 0.1, "backoff_seconds": 0.05, "max_backoff_seconds": 0.2, "batch": 3})
        git(self.box.project, "init", "-q")
        git(self.box.project, "config", "user.name", role)
        self.file = {f"Common {number}": f"Common text {number}." for number in range(4)}
        self.save()
        self.daemon = self.box.start(self.box.project)
        self.box.ask("team.init", url=url)
        self.ask("team.enable", name=NAME)

    def ask(self, operation, **arguments):
        return self.box.ask(operation, project=self.box.project, **arguments)

    def save(self):
        path = echoes(self.box.project)
        write(path.with_name(".MEMORY.md.new"), "".join(entry(*pair) for pair in self.file.items())).rename(path)

    def store(self, query):
        with closing(sqlite3.connect(f"{self.box.home.store.as_uri()}?mode=ro", uri=True)) as db:
            return set(db.execute(query))

    def memory(self):
        return (
            self.store("SELECT title, content, state, verified_by FROM entries JOIN texts USING (pk)"),
            self.store("SELECT content FROM team_lost"),
            self.store("SELECT hash, kind, person, reason FROM verdicts"),
        )


def test_three_daemons_converge_through_outages_and_kills_with_nothing_lost(tmp_path, database):
    dice, server = random.Random(1), database.cluster
    with ExitStack() as stack:
        stack.callback(server.start)
        people = []
        for role in MEMBERS:
            people.append(Person(tmp_path, role, database.url(role)))
            stack.callback(people[-1].box.close)
        judged, edited, overruled = {}, set(), set()
        for step in range(120):
            person, action = dice.choice(people), dice.choice(["add", "edit", "edit", "judge"])
            if action == "judge" and (active := person.ask("list")["entries"]):
                chosen, kind = dice.choice(active), dice.choice(["verified", "verified", "deprecated", "rejected"])
                given = person.ask("verdict.give", id=chosen["id"], kind=kind, reason="r", confirmed_by="--yes")
                judged.setdefault(given["content"], []).append(kind)
                # A teammate's verdict may have arrived since the list; overruling one knowingly is allowed.
                history = person.ask("show", id=chosen["id"], record=False)["history"]
                if any(event["old"] in ("rejected", "deprecated") for event in history):
                    overruled.add(given["content"])
            else:
                title = dice.choice(list(person.file)) if action == "edit" else f"Entry {step}"
                person.file[title] = f"Step {step} by {person.role}."
                edited.add(person.file[title])
                person.save()
            if step % 30 == 10:
                server.stop()
            elif step % 30 == 22:
                server.start()
            if step % 25 == 24:
                person.daemon.kill()
                person.daemon = person.box.start()
            elif server.running and dice.random() < 0.2:
                person.ask("team.sync")

        def converged():
            quiet = not any(person.store("SELECT 1 FROM team_outbox") for person in people)
            return quiet and all(person.memory() == people[0].memory() for person in people)

        for person in people:
            person.ask("team.sync")
        wait_until(converged)
        entries, lost, verdicts = people[0].memory()

    titles = [title for title, *_ in entries]
    assert sorted(titles) == sorted({title for person in people for title in person.file})
    # Whatever anyone last wrote is the entry's text, or else is kept as a version that lost.
    kept = {content for _, content, *_ in entries} | {content for (content,) in lost}
    assert {body for person in people for body in person.file.values()} & edited <= kept
    assert lost, "the run had no conflict to resolve"
    final = {text: kind for text, kind, *_ in verdicts}
    for content, kinds in judged.items():
        strongest = set(kinds) - {"verified"} or {"verified"}
        assert final[content_hash(content)] in (kinds if content in overruled else strongest)
