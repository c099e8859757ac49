"""How another program starts this installation of echokeep."""

import os
import sys
import sysconfig
from pathlib import Path

_LAUNCHER = Path(__file__).absolute().parents[1] / "echokeep_launcher.py"


def command_line() -> list[str]:
    """Absolute, so that it needs neither PATH nor an activated environment."""
    script = Path(sysconfig.get_path("scripts"), "echokeep")
    # The script outlives an upgrade of Python, which renames the folder that the launcher is installed in.
    if _LAUNCHER.parent.resolve() == Path(sysconfig.get_path("purelib")).resolve() and os.access(script, os.X_OK):
        return [str(script)]
    # Not resolved: an environment's `python` is a link, and its target knows nothing of the environment.
    return [os.path.abspath(sys.executable), str(_LAUNCHER)]
