"""Where the team's server is. The URL may hold a password, so it has a private file of its own."""

from importlib.util import find_spec
from pathlib import Path

from echokeep.base.errors import EchokeepError
from echokeep.base.files import read_text, write_atomic
from echokeep.base.home import Home


def _file(home: Home) -> Path:
    return home.config_dir / "team.url"


def save(home: Home, url: str) -> None:
    write_atomic(_file(home), f"{url}\n".encode())


def load(home: Home) -> str | None:
    return (read_text(_file(home), limit=2**16) or "").strip() or None


def require(home: Home) -> str:
    require_driver()
    if url := load(home):
        return url
    raise EchokeepError("TEAM_NOT_SET_UP", "no team server is set", fix="Run `echokeep team init URL`.")


def require_driver() -> None:
    if not find_spec("psycopg"):
        raise EchokeepError(
            "TEAM_DRIVER_MISSING",
            "sharing needs psycopg, which is not installed",
            fix="Install echokeep with its extra `team` (in its source folder: `uv tool install --force '.[team]'`"
            " or `pip install '.[team]'`), then restart the daemon.",
        )
