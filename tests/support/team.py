"""A real Postgres, and machines that share a project through it."""

import json
import shutil
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from bench.postgres import GUARDED, OWNER, Cluster, binaries
from daemon.app import open_app
from daemon.dispatch import dispatch
from echokeep.features.team.conflicts import lost_versions
from echokeep.memory import projects
from tests.support.sandbox import Clock, Sandbox, echoes, git, skip_without, write

NAME = "app"
PASSWORD = "plum-harbour-93"
MEMBERS = ("dev-a", "dev-b", "dev-c")


@pytest.fixture(scope="session")
def cluster():
    if not find_spec("psycopg"):
        skip_without("psycopg (the extra `team`)")
    started = Cluster(binaries() or skip_without("Postgres (initdb)"), fsync=False)
    try:
        for role in (*MEMBERS, "outsider"):
            started.sql("postgres", f'CREATE ROLE "{role}" LOGIN')
        started.sql("postgres", f"CREATE ROLE {GUARDED} LOGIN PASSWORD '{PASSWORD}'")
        started.sql("postgres", f"CREATE DATABASE shared OWNER {OWNER}")
        yield started
    finally:
        started.destroy()


class Database:
    """With the schema, and the project granted to the members."""

    def __init__(self, cluster, name):
        from echokeep.features.team import access
        from echokeep.features.team.server import connect

        self.cluster, self.name = cluster, name
        self.sql("DROP SCHEMA IF EXISTS echokeep CASCADE")
        with connect(self.url(OWNER), timeout=60) as server:
            server.install()
            with server.transaction() as sql:
                for role in MEMBERS:
                    access.set_member(sql, NAME, role, member=True)

    def url(self, role):
        return self.cluster.url(self.name, role)

    def sql(self, statement, role=OWNER):
        return self.cluster.sql(self.name, statement, role=role)

    def dump(self):
        tables = ("projects", "members", "records")
        return str([self.sql(f"SELECT t::text FROM echokeep.{table} t ORDER BY 1") for table in tables])


@pytest.fixture
def database(cluster):
    cluster.start()
    return Database(cluster, "shared")


class Machine:
    """One person's echokeep, in this process."""

    def __init__(self, box, app):
        self.box, self.app, self.project = box, app, box.project

    def call(self, operation, /, **arguments):
        if operation not in ("team.init", "team.sync", "team.repair", "doctor", "job.run"):
            arguments.setdefault("project", self.project)
        return dispatch(self.app, operation, json.loads(json.dumps(arguments, default=str)))

    def write(self, *entries, role="reviewer"):
        write(echoes(self.project, role), "".join(entries))
        self.app.catch_up()

    def sync(self):
        return self.call("team.sync")

    def job(self):
        return self.call("job.run", name="team_sync")

    def status(self):
        return self.call("team.status")["projects"][0]

    def entries(self):
        return self.call("list")["entries"]

    def texts(self):
        return sorted(entry["content"] for entry in self.entries())

    def id(self, title):
        (found,) = (entry["id"] for entry in self.entries() if entry["title"] == title)
        return found

    def show(self, entry_id):
        return self.call("show", id=entry_id, record=False)

    def judge(self, entry_id, kind, reason="checked"):
        self.call("verdict.give", id=entry_id, kind=kind, reason=reason, confirmed_by="--yes")

    def lost(self):
        project = projects.require(self.app, self.project)
        with self.app.store.read() as db:
            return lost_versions(db, [project.id])

    def findings(self):
        return {found["code"]: found for found in self.call("doctor")["findings"] if found["code"].startswith("TEAM")}


@pytest.fixture
def machine(database, tmp_path, empty_store):
    """Makes a machine for a role. Their clocks are years apart, since nothing may depend on them."""
    with ExitStack() as stack:
        made = []

        def make(role, *entries, enable=True):
            box = Sandbox(tmp_path / f"machine-{len(made)}")
            box.configure(watch={"settle_seconds": 0})
            box.home.create()
            shutil.copy(empty_store, box.home.store)
            git(box.project, "init", "-q", "-b", "main")
            git(box.project, "config", "user.name", role)
            new = Machine(box, stack.enter_context(open_app(box.home, to_stderr=False)))
            new.app.clock = Clock()
            new.app.clock.advance(days=-400 * len(made))
            made.append(new)
            projects.add(new.app, box.project)
            if entries:
                new.write(*entries)
            new.call("team.init", url=database.url(role))
            if enable:
                new.call("team.enable", name=NAME)
            return new

        yield make


def settle(*machines):
    """Sync in this order, and once more so that the first hear from the last."""
    for each in (*machines, *machines):
        each.sync()
