"""A throwaway Postgres cluster that listens only on a Unix socket in its own folder. The tests use it too."""

import os
import pwd
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

SUPERUSER = "admin"
OWNER = "owner"
# The one role that needs a password.
GUARDED = "guarded"


def binaries() -> Path | None:
    """The folder with `initdb`, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)
    return Path(found).resolve().parent if found else None


class Cluster:
    def __init__(self, programs: Path, *, fsync: bool) -> None:
        self._programs, self._databases = programs, count()
        # Directly under /tmp: a socket's path is short, and an unprivileged user must be able to reach it.
        self.folder = Path(tempfile.mkdtemp(prefix="echokeep-pg-", dir="/tmp"))
        self._user: dict[str, Any] = {}
        if os.geteuid() == 0:  # Postgres refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        self._data = self.folder / "data"
        self._run("initdb", "--no-sync", "--username", SUPERUSER, "--encoding", "UTF8", "--locale", "C")
        with (self._data / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = ''\nunix_socket_directories = '{self.folder}'\nfsync = {fsync}\n")
        (self._data / "pg_hba.conf").write_text(f"local all {GUARDED} scram-sha-256\nlocal all all trust\n")
        self.start()
        self.sql("postgres", f"CREATE ROLE {OWNER} LOGIN")

    def _run(self, program: str, *arguments: str | Path) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        command = [self._programs / program, "-D", self._data, *arguments]
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder, env=environment, **self._user)

    @property
    def running(self) -> bool:
        return (self._data / "postmaster.pid").exists()

    def start(self) -> None:
        if not self.running:
            self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log")

    def stop(self) -> None:
        """As a crash does it: with no checkpoint and no goodbye to clients."""
        if self.running:
            self._run("pg_ctl", "stop", "--wait", "--mode", "immediate")

    def url(self, database: str, role: str) -> str:
        return f"postgresql://{role}@{quote(str(self.folder), safe='')}/{database}"

    def sql(self, database: str, statement: str, *, role: str = SUPERUSER) -> list[tuple[Any, ...]]:
        import psycopg

        with psycopg.connect(self.url(database, role), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description is not None else []

    def create_database(self, *, template: str = "template0") -> str:
        """Owned by an ordinary role."""
        name = f"team{next(self._databases)}"
        self.sql("postgres", f"CREATE DATABASE {name} OWNER {OWNER} TEMPLATE {template}")
        return name

    def destroy(self) -> None:
        self.stop()
        shutil.rmtree(self.folder)
