"""Starting a program that can reach one listening socket of ours and no network.

Run as a script, this is the part inside the new network namespace.
"""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
from functools import cache

_UNSHARE = ["unshare", "--map-root-user", "--net"]
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1


@cache
def can_isolate():
    return bool(shutil.which("unshare")) and subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode == 0


def start(command, listener, **options):
    """The process, and the socket that it finds at `listener`'s port: that one, or its twin in the namespace."""
    if not can_isolate():
        return subprocess.Popen(command, **options), listener.dup()
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            inside = [sys.executable, "-I", __file__, str(theirs.fileno()), str(listener.getsockname()[1])]
            process = subprocess.Popen([*_UNSHARE, *inside, *command], pass_fds=[theirs.fileno()], **options)
        (descriptor,) = socket.recv_fds(ours, 1, 1)[1]
    return process, socket.socket(fileno=descriptor)


def _listen_and_run(channel, port, *command):
    with socket.socket() as inside:
        fcntl.ioctl(inside, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    with socket.socket(fileno=int(channel)) as parent, socket.create_server(("127.0.0.1", int(port))) as listener:
        socket.send_fds(parent, [b"."], [listener.fileno()])
    os.execvp(command[0], command)


if __name__ == "__main__":
    _listen_and_run(*sys.argv[1:])
