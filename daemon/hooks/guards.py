"""Guards hold while the daemon is down or does not answer."""

import json
import os
import signal
import sys

from echokeep.api.hooks import HookEvent, HookReply
from echokeep.api.messages import as_json
from echokeep.base import folders

_CHILD_SECONDS = 8
_CHILD = "import sys; sys.path.insert(0, sys.argv[1]); from daemon.guard_check import main; main()"


def _any_guard() -> bool:
    store = os.path.join(folders.own()[1], "store.db")
    if not os.path.exists(store):
        return False
    import sqlite3

    address = "".join(f"%{byte:02x}" for byte in os.fsencode(store))
    connection = sqlite3.connect(f"file:{address}?mode=ro", uri=True)
    try:
        has_table = connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'guards'").fetchone()
        return bool(has_table and connection.execute("SELECT 1 FROM guards").fetchone())
    finally:
        connection.close()


def without_daemon(event: HookEvent, *, daemon_runs: bool) -> HookReply:
    signal.setitimer(signal.ITIMER_REAL, _CHILD_SECONDS + 2)
    if not _any_guard():
        return HookReply()
    import subprocess

    root = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    asked = json.dumps({"event": as_json(event), "daemon_runs": daemon_runs}).encode()
    try:
        # -P keeps the project's own modules, in the working directory, off the import path.
        command = [sys.executable, "-P", "-c", _CHILD, root]
        printed = subprocess.run(command, input=asked, stdout=subprocess.PIPE, timeout=_CHILD_SECONDS).stdout
    except subprocess.TimeoutExpired as late:
        printed = late.stdout or b""
    return HookReply(denial=json.loads(printed.splitlines()[-1]) if printed else "")
