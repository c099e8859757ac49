"""Giving memory back after a burst of work."""

import ctypes
import sys


def release_memory() -> None:
    # glibc keeps what a large file's parse has freed unless it is asked.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
