"""Starting one of our own modules as a child process."""

import os
import subprocess
import sys
from typing import Any


def start_module(
    module: str, *arguments: object, env: dict[str, str] | None = None, **options: Any
) -> subprocess.Popen[bytes]:
    """`env` is added to ours, and `options` are those of `Popen`."""
    # -P and our own import path: nothing in the working directory may stand in for a module.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        env=os.environ | (env or {}) | {"PYTHONPATH": os.pathsep.join(sys.path)},
        **options,
    )


def exit_with_parent() -> None:
    """For a thread of a child whose stdin is a pipe from its parent, which closes however the parent ends."""
    while os.read(0, 1):
        pass
    os._exit(0)
