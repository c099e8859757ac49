"""Giving freed memory back to the system, which glibc does only when asked."""

import ctypes

GLIBC = libc if hasattr(libc := ctypes.CDLL(None), "malloc_trim") else None


def trim_heap() -> None:
    if GLIBC:
        GLIBC.malloc_trim(0)
