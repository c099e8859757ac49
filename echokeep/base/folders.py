"""Where the environment puts echokeep's folders, as plain strings: a hook has no time to import pathlib."""

import os
import sys

SOCKET = "daemon.sock"


def from_variable(variable: str, default: str) -> str:
    return os.path.realpath(os.path.expanduser(os.environ.get(variable) or default))


def own() -> tuple[str, str, str]:
    """The folders of the settings, the data and the logs."""
    if os.environ.get("ECHOKEEP_HOME"):
        home = from_variable("ECHOKEEP_HOME", "")
        return home, home, os.path.join(home, "logs")
    if sys.platform == "darwin":
        home = os.path.expanduser("~/Library/Application Support/echokeep")
        return home, home, os.path.expanduser("~/Library/Logs/echokeep")
    return (
        os.path.join(from_variable("XDG_CONFIG_HOME", "~/.config"), "echokeep"),
        os.path.join(from_variable("XDG_DATA_HOME", "~/.local/share"), "echokeep"),
        os.path.join(from_variable("XDG_STATE_HOME", "~/.local/state"), "echokeep"),
    )


def socket() -> str:
    return os.path.join(own()[1], SOCKET)
