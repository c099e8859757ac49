"""What a harness is told to run, and knowing it again in a config file."""

import os
import shlex
from itertools import pairwise

from daemon.executable import command_line

# Everything that moves a folder of `Home`. An editor or a service does not see the shell's environment.
HOME_VARIABLES = (
    "ECHOKEEP_HOME",
    "CLAUDE_CONFIG_DIR",
    "BEETL_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
)
_PROGRAMS = ("echokeep", "echokeep_launcher.py")


def carried_environment(*more: str) -> dict[str, str]:
    names = (*HOME_VARIABLES, *more)
    return {name: os.path.abspath(os.path.expanduser(os.environ[name])) for name in names if os.environ.get(name)}


def hook_command(event: str, client: str) -> str:
    """A line for the shell."""
    # Cursor runs Claude Code's hooks as well as its own, but a line that is in both only once.
    whose = [] if client in ("claude", "cursor") else ["--client", client]
    variables = [f"{name}={value}" for name, value in carried_environment().items()]
    program = command_line()
    line = shlex.join([*(["env", *variables] if variables else []), *program, "hook", event, *whose])
    # Python exits 2 on a script that is gone, which would block every prompt; the shell's own 1 does not.
    return f"test -f {shlex.quote(program[-1])} && {line}" if len(program) > 1 else line


def runs(words: list[object], command: str) -> bool:
    """Whether these words run that command of any installation of echokeep."""
    return any(os.path.basename(str(program)) in _PROGRAMS and word == command for program, word in pairwise(words))


def is_hook_command(line: object) -> bool:
    """False for a line that goes on after our hook: someone has made that one their own."""
    try:
        words: list[object] = [*shlex.split(line)] if isinstance(line, str) else []
    except ValueError:
        return False
    return runs(words[-5:-3] if words[-2:-1] == ["--client"] else words[-3:-1], "hook")
