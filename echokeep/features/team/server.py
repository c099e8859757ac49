"""Connecting to the team's server, and what its failures mean. No message ever holds the password."""

import os
import re
import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from echokeep.base.errors import EchokeepError, usage_error
from echokeep.features.team.schema import STEPS, VERSION
from echokeep.model.propose import clean

Connection = psycopg.Connection[tuple[Any, ...]]
_SECRETS = ("password", "sslpassword")
# Classes of SQLSTATE that blame the data: bad value, broken constraint, past a limit, raised by a trigger.
_REFUSALS = ("22", "23", "54", "P0")
_TIMEOUTS_A_TRANSACTION = 4
_INSTALL_LOCK = 0x6563686F6B656570


class Refused(EchokeepError):
    """The server is up, and will not take what it was sent."""


def _parameters(url: str) -> dict[str, str]:
    try:
        parameters = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    except (psycopg.Error, UnicodeError):
        parameters = None  # libpq's message quotes the URL
    # An `@` or `/` in a password puts the rest of it into one of these, which are shown.
    if (
        parameters is None
        or not url.strip()
        or any("@" in host[1:] and not host.startswith("/") for host in parameters.get("host", "").split(","))
        or "@" in parameters.get("dbname", "")
        or not re.fullmatch(r"[0-9,]*", parameters.get("port", ""))
    ):
        raise usage_error(
            "that is not a Postgres connection URL",
            fix="Write it as postgresql://USER@HOST:PORT/DATABASE, and percent-encode any `@`, `/` or `%` in a part.",
        )
    return parameters


def describe(url: str) -> str:
    """The server, for people."""
    parameters = _parameters(url)
    shown = {name: parameters[name] for name in ("service", "host", "port", "dbname", "user") if name in parameters}
    return make_conninfo(**shown) or "the server that the PG* variables name"


def _message(error: psycopg.Error) -> str:
    """Without the detail, which quotes the row."""
    return clean(" ".join((error.diag.message_primary or str(error)).split()), limit=500)


def _explain(error: psycopg.Error, parameters: dict[str, str]) -> EchokeepError:
    message = _message(error)
    for secret in filter(None, (*map(parameters.get, _SECRETS), os.environ.get("PGPASSWORD"))):
        message = message.replace(secret, "[REDACTED]")
    if error.sqlstate == "42501":
        fix = "Have the role that ran `echokeep team init` first do this, or run `echokeep team grant ROLE`."
        return EchokeepError("TEAM_DENIED", f"the team's server refused: {message}", fix=fix)
    # A failure to connect carries no SQLSTATE.
    if error.sqlstate is None and re.search(r"password|authentication|pg_hba|(role|database) \S+ does not", message):
        fix = "Check the URL. A running daemon uses its own PG* variables, so keep the password in ~/.pgpass."
        return EchokeepError("TEAM_LOGIN_FAILED", f"cannot log in to the team's server: {message}", fix=fix)
    if isinstance(error, psycopg.OperationalError) or (error.sqlstate or "").startswith("25"):
        fix = "Check the server and the network. Changes wait here, and are sent when it is back."
        return EchokeepError("TEAM_UNREACHABLE", f"the team's server is not available: {message}", fix=fix)
    fix = "Look in the server's log, and check that nobody has altered the schema `echokeep`."
    return EchokeepError("TEAM_SERVER_ERROR", f"the team's server failed: {message}", fix=fix)


@contextmanager
def _cut_off(connection: Connection, seconds: float) -> Iterator[None]:
    """A server that has frozen, or a network that has gone silent, enforces no timeout of its own."""
    with socket.socket(fileno=os.dup(connection.fileno())) as line:

        def cut() -> None:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(seconds, cut)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


class Server:
    def __init__(self, connection: Connection, parameters: dict[str, str], timeout: int) -> None:
        self._connection, self._parameters, self._timeout = connection, parameters, timeout
        self.role = connection.info.user

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Settings last for the transaction only, so a pooler may hand the connection to another afterwards."""
        limit = self._timeout * 1000
        try:
            with _cut_off(self._connection, self._timeout * _TIMEOUTS_A_TRANSACTION), self._connection.transaction():
                # The last setting keeps a laptop that falls asleep in mid-push from holding its project's lock.
                self._connection.execute(
                    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off;"
                    f" SET LOCAL statement_timeout = {limit:d};"
                    f" SET LOCAL idle_in_transaction_session_timeout = {limit:d}"
                )
                yield self._connection
        except psycopg.Error as error:
            problem = _explain(error, self._parameters)
            if (error.sqlstate or "").startswith(_REFUSALS):
                raise Refused(problem.code, _message(error), fix=problem.fix) from None
            raise problem from None

    def check_version(self) -> None:
        with self.transaction() as sql:
            version = _version(sql)
        if version < VERSION:
            raise EchokeepError(
                "TEAM_SCHEMA_BEHIND",
                f"the server has version {version} of the schema `echokeep`, and this client needs {VERSION}",
                fix="Have the database's owner run `echokeep team init URL` with this release.",
            )

    def install(self) -> bool:
        """Create the schema or bring it up to date. False if there was nothing to do."""
        with self.transaction() as sql:
            if _version(sql) >= VERSION:
                return False
        with self.transaction() as sql:
            sql.execute("SELECT pg_advisory_xact_lock(%s)", (_INSTALL_LOCK,))
            steps = STEPS[_version(sql) :]
            for step in steps:
                sql.execute(step)
                sql.execute("UPDATE echokeep.version SET version = version + 1")
        return bool(steps)


def _version(sql: Connection) -> int:
    """The schema's version, 0 if there is none. Raises if it is too new for this client."""
    if not sql.execute("SELECT WHERE to_regclass('echokeep.version') IS NOT NULL").rowcount:
        return 0
    version, oldest = sql.execute("SELECT version, oldest_client FROM echokeep.version").fetchall()[0]
    if oldest > VERSION:
        raise EchokeepError(
            "TEAM_CLIENT_TOO_OLD",
            f"the server needs a client that knows version {oldest} of its schema, and this one knows {VERSION}",
            fix="Upgrade echokeep. Changes wait here until then.",
        )
    return int(version)


@contextmanager
def connect(url: str, *, timeout: int) -> Iterator[Server]:
    """One connection, closed afterwards. Every failure of the server comes out as an `EchokeepError`."""
    parameters = _parameters(url)
    defaults = {"fallback_application_name": "echokeep"}
    if "PGCONNECT_TIMEOUT" not in os.environ:
        defaults["connect_timeout"] = str(timeout)
    conninfo = make_conninfo("", **(defaults | parameters | {"client_encoding": "utf8"}))
    try:
        connection = psycopg.connect(conninfo, autocommit=True, prepare_threshold=None)
    except psycopg.Error as error:
        raise _explain(error, parameters) from None
    with closing(connection):
        yield Server(connection, parameters, timeout)
