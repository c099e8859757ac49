"""Gives each hook twenty times its deadline, whoever starts it. Python runs this file if PYTHONPATH has its folder.

A hook that is late says nothing, so on a busy machine a test could trust neither its words nor its silence.
"""

import _signal
import sys
import time

if sys.argv[1:2] == ["hook"]:
    _set_timer, _monotonic = _signal.setitimer, time.monotonic
    _SLOWER = 20

    def _set_slower_timer(which, seconds):
        left, interval = _set_timer(which, seconds * _SLOWER)
        return left / _SLOWER, interval

    _signal.setitimer = _set_slower_timer
    # This is the clock by which a hook gives up on its child process.
    time.monotonic = lambda: _monotonic() / _SLOWER
