"""The fault suite: nothing is lost or doubled, and the daemon recovers unaided. docs/backups.md has the method.

    python -m bench.faults [--kills 1000] [--seed 1] [FAULT ...]

Prints one JSON line for each fault. Exits 1 if one failed, and 3 if one cannot be staged on this machine.
"""

import argparse
import json
import os
import pwd
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bench.fault_rig import PATIENCE, Rig, require
from bench.harness import REPOSITORY, wait_until
from echokeep.base.errors import EchokeepError
from echokeep.store.migrate import open_store

Figures = dict[str, object]
_QUEUE_LIMIT = Path("/proc/sys/fs/inotify/max_queued_events")
_OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


class Unavailable(Exception):
    """This machine cannot stage the fault."""


def _until_logged(rig: Rig, text: str) -> None:
    """Proof that the fault has reached the daemon."""
    wait_until(lambda: text in rig.log(), timeout=PATIENCE, pause=0.05)


def _until_a_bad_moment(rig: Rig, kind: int) -> None:
    """Start a daemon, and return when it is to be killed."""
    if kind == 0:  # while it starts, which the first time is while it makes the store
        rig.launch()
        time.sleep(rig.random.uniform(0, 0.3))
        return
    verdicts = len(rig.verified)
    rig.up()
    if kind == 1:  # just after it has acknowledged a save and a verdict
        rig.faults()
        wait_until(lambda: len(rig.verified) > verdicts, timeout=PATIENCE, pause=0.001)
    elif kind == 2:  # while it rewrites a file
        wait_until((rig.project / "tmp" / ".rune-echo-lock-compacted").exists, timeout=PATIENCE, pause=0.001)
        time.sleep(rig.random.uniform(0, 0.06))
    else:
        time.sleep(rig.random.uniform(0, 0.5))


def kills(rig: Rig, options: argparse.Namespace) -> Figures:
    rig.configure(
        embeddings={"enabled": False},
        watch={"settle_seconds": 0.05},
        upkeep={"compact_quiet_seconds": 0.02, "backups": 2},
    )

    def compact() -> None:
        # Opened before and written after, as by an agent that takes no lock.
        rig.append("compacted", "Traced")
        rig.append("compacted", "Traced", meanwhile=lambda: rig.refusal("compact", project=rig.project))

    def upkeep() -> None:
        rig.ask("job.run", name="upkeep")

    recovered = 0
    with rig.busy(rig.save_and_verify, compact, upkeep):
        for number in range(options.kills):
            _until_a_bad_moment(rig, number % 5)
            recovered += "queue.recovered" in rig.log()
            rig.stop()
            # A role lock that was left goes stale in 30 seconds, which the suite does not sit through.
            for lock in rig.project.glob("tmp/.rune-echo-lock-*"):
                lock.rmdir()
    rig.up()
    seconds = rig.recovers()
    swaps = len(list(rig.file("compacted").parent.glob("archive/*.bak")))
    return {
        "kills": options.kills,
        "claims_cut_short": recovered,
        "verdicts": len(rig.verified),
        "compactions": swaps,
        "seconds": seconds,
    }


def full_disk(rig: Rig, options: argparse.Namespace) -> Figures:
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "faults", rig.home], check=False).returncode:
        raise Unavailable("a tmpfs cannot be mounted")
    try:
        rig.configure(embeddings={"enabled": False})
        rig.up()
        rig.save_and_verify()
        with rig.busy(rig.save_and_verify):
            with suppress(OSError), (rig.home / "ballast").open("wb", buffering=0) as ballast:
                while True:
                    ballast.write(bytes(4096))
            _until_logged(rig, "DISK_FULL")
            require(rig.refusal("backup") == "DISK_FULL", "a backup did not fail with DISK_FULL")
            require(rig.refusal("search", project=rig.project, query="body") is None, "search failed")
        (rig.home / "ballast").unlink()
        return {"seconds": rig.recovers()}
    finally:
        rig.stop()
        subprocess.run(["umount", "--lazy", rig.home], check=True)


def read_only(rig: Rig, options: argparse.Namespace) -> Figures:
    rig.configure(embeddings={"enabled": False}, upkeep={"compact_quiet_seconds": 0.02})
    rig.append("sealed", "Traced")
    rig.append("hidden")
    rig.append()
    rig.copy_and_rename()
    if os.geteuid() == 0:  # root ignores file modes
        open_store(rig.home / "store.db").close()
        rig.user = pwd.getpwnam("nobody").pw_uid
        for path in (rig.root, *rig.root.rglob("*")):
            os.chown(path, rig.user, rig.user)
    rig.up()
    rig.recovers()
    wait_until(lambda: all(job["last_run"] for job in rig.ask("job.list")["jobs"] if job["every_seconds"]))
    sealed, hidden = rig.file("sealed"), rig.file("hidden").parent
    before = sealed.read_bytes()
    modes = {path: path.stat().st_mode for path in (sealed, sealed.parent, hidden, rig.home, rig.home / "backups")}
    with rig.busy():
        for path, mode in modes.items():
            path.chmod(0 if path == hidden else mode & 0o555)
        _until_logged(rig, "FILE_UNREADABLE")
        require(rig.refusal("backup") == "IO_FAILED", "a backup did not fail with IO_FAILED")
        refusal = rig.refusal("save", project=rig.project, content="Refused.", role="sealed")
        require(refusal == "IO_FAILED", f"a save ended with {refusal}")
        errors = [file["error"]["code"] for file in rig.ask("compact", project=rig.project)["files"] if file["error"]]
        require(errors == ["IO_FAILED"] and sealed.read_bytes() == before, f"compact ended with {errors}")
    for path, mode in modes.items():
        path.chmod(mode)
    rig.append("hidden")
    seconds = rig.recovers()
    require(rig.refusal("backup") is None, "backups did not resume")
    return {"user": os.geteuid() if rig.user is None else rig.user, "seconds": seconds}


def locked_store(rig: Rig, options: argparse.Namespace) -> Figures:
    rig.up()
    rig.save_and_verify()
    with closing(sqlite3.connect(rig.home / "store.db", timeout=PATIENCE)) as intruder, rig.busy():
        intruder.execute("BEGIN IMMEDIATE")
        _until_logged(rig, "STORE_LOCKED")
        require(rig.refusal("search", project=rig.project, query="body") is None, "search failed")
    return {"seconds": rig.recovers()}


def overflow(rig: Rig, options: argparse.Namespace) -> Figures:
    if not _QUEUE_LIMIT.exists():
        raise Unavailable("there is no inotify")
    rig.append()
    noise = [rig.file("appender").with_name(name) for name in ("one", "two")]
    daemon = rig.up()
    rig.recovers()
    assert daemon.pid
    os.kill(daemon.pid, signal.SIGSTOP)
    events = int(_QUEUE_LIMIT.read_text()) + 1000
    # In turns, since the kernel folds an event into an equal one before it.
    for number in range(events):
        noise[number % 2].touch()
    for role in ("appender", "newcomer"):
        rig.append(role)
    os.kill(daemon.pid, signal.SIGCONT)
    _until_logged(rig, "watch.overflowed")
    seconds = rig.recovers()
    rig.append("newcomer")
    rig.recovers()
    return {"events": events, "seconds": seconds}


def clock(rig: Rig, options: argparse.Namespace) -> Figures:
    rig.configure(embeddings={"enabled": False}, logs={"level": "debug"})
    rig.append()
    rig.up()

    def scheduled() -> dict[str, bool]:
        """For each job, whether it has run by the daemon's clock and is planned within its interval."""
        listed, now = rig.ask("job.list")["jobs"], datetime.now(UTC) + timedelta(seconds=rig.shift.value)
        return {
            job["name"]: bool(job["last_run"])
            and timedelta(0) <= now - datetime.fromisoformat(job["last_run"]) < timedelta(hours=1)
            and now < datetime.fromisoformat(job["next_run"]) <= now + timedelta(seconds=job["every_seconds"])
            for job in listed
            if job["every_seconds"] >= 300
        }

    for runs, days in enumerate((0, 400, -400), 1):
        with rig.busy(rig.save_and_verify):
            rig.shift.value = days * 86400
            wait_until(lambda: all(scheduled().values()), timeout=PATIENCE, pause=0.1)
        seconds = rig.recovers()
        finished = [event["job"] for event in rig.events("job.finished")]
        wrong = {name: finished.count(name) for name in scheduled() if finished.count(name) != runs}
        require(not wrong, f"each job should have run {runs} time(s): {wrong}")
    return {"jobs": len(scheduled()), "seconds": seconds}


_KILLS_A_ROUND = 25
FAULTS: dict[str, Callable[[Rig, argparse.Namespace], Figures]] = {
    "kills": kills,
    "full-disk": full_disk,
    "read-only": read_only,
    "locked-store": locked_store,
    "overflow": overflow,
    "clock": clock,
}


def _stage(name: str, options: argparse.Namespace) -> Figures:
    if name == "full-disk" and not options.own_mounts:
        # In a mount namespace of its own, so that the rest of the machine never sees the small disk.
        if not shutil.which("unshare") or subprocess.run([*_OWN_MOUNTS, "true"], check=False).returncode:
            raise Unavailable("`unshare` cannot make a mount namespace")
        again = [sys.executable, "-m", "bench.faults", "--own-mounts", f"--seed={options.seed}", name]
        done = subprocess.run([*_OWN_MOUNTS, *again], cwd=REPOSITORY, stdout=subprocess.PIPE, check=False)
        return dict(json.loads(done.stdout))
    with tempfile.TemporaryDirectory(prefix="echokeep-") as folder:
        rig = Rig(Path(folder), options.seed)
        try:
            figures = FAULTS[name](rig, options)
        except BaseException:
            with suppress(OSError):
                print(rig.log()[-6000:], dict(rig.refusals), file=sys.stderr)
            raise
        finally:
            rig.stop()
    return {"result": "passed", "entries": len(rig.written), "refusals": rig.refusals, **figures}


def _kills_in_rounds(options: argparse.Namespace) -> Figures:
    """Each round has a fresh home: the writers never pause, so in one store every kill would take longer."""
    totals: Counter[str] = Counter()
    for first in range(0, options.kills, _KILLS_A_ROUND):
        part = argparse.Namespace(kills=min(_KILLS_A_ROUND, options.kills - first), seed=options.seed * 10**6 + first)
        figures = _stage("kills", part)
        totals.update({key: value for key, value in figures.items() if isinstance(value, int)})
    return {"result": "passed", **totals}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=f"any of {', '.join(FAULTS)}; by default all")
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--own-mounts", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.faults) - FAULTS.keys():
        parser.error(f"there is no fault called {min(unknown)}")
    # As an exception, so that the daemon is stopped and its folder removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    results = set()
    for name in options.faults or FAULTS:
        try:
            figures = _kills_in_rounds(options) if name == "kills" else _stage(name, options)
        except Unavailable as reason:
            figures = {"result": "unavailable", "reason": str(reason)}
        except (AssertionError, TimeoutError, ConnectionError, EchokeepError) as error:
            figures = {"result": "failed", "reason": f"{type(error).__name__}: {error}"}
        rounded = {key: round(value, 2) if isinstance(value, float) else value for key, value in figures.items()}
        print(json.dumps({"fault": name, **rounded}), flush=True)
        results.add(figures["result"])
    return 1 if "failed" in results else 3 if "unavailable" in results else 0


if __name__ == "__main__":
    sys.exit(main())
