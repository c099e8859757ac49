"""The guards' answer when no daemon gives one. A hook runs this in a child process; the last line printed counts."""

import json
import sqlite3
import sys
from contextlib import closing

from echokeep.api.hooks import CheckGuards, HookEvent
from echokeep.api.messages import as_json, from_json
from echokeep.base.home import Home
from echokeep.features.guards.checking import denial, stopping


def main() -> None:
    asked, home = json.load(sys.stdin), Home.from_environment()
    event = from_json(HookEvent, asked["event"])
    with closing(sqlite3.connect(f"{home.store.as_uri()}?mode=ro", uri=True)) as connection:
        reason = denial(stopping(connection, home.data_dir, event))
    print(json.dumps(reason), flush=True)
    # Opening the store in full takes a second, and only a stop is worth that: it reads the lesson's file as it is
    # now, and puts the stop on record. A daemon that is merely slow does both when it gets to the request.
    if reason and not asked["daemon_runs"]:
        from daemon.client import send

        print(json.dumps(send(CheckGuards(project=event.project, event=as_json(event))).denial), flush=True)
