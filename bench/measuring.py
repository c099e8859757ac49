"""Taking figures of a running daemon, and printing them beside their targets."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil

from bench.harness import Bench

MIB = 2**20


class Report:
    def __init__(self) -> None:
        self.missed = False

    def __call__(self, name: str, value: float, unit: str, target: float | None = None) -> None:
        missed = target is not None and value > target
        self.missed |= missed
        verdict = "" if target is None else f"{'MISSED' if missed else 'met'} (target {target:.4g})"
        print(f"  {name:<52}{value:>9.3g} {unit:<8}{verdict}", flush=True)


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return (time.perf_counter() - started) * 1000


def family(bench: Bench) -> list[psutil.Process]:
    """The daemon, and then its children."""
    assert bench.process
    daemon = psutil.Process(bench.process.pid)
    return [daemon, *daemon.children()]


def resident(bench: Bench) -> float:
    """MiB, of the daemon and the model's process."""
    return float(sum(process.memory_info().rss for process in family(bench)) / MIB)


@contextmanager
def meanwhile(action: Callable[[], object], pause: float = 0) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(pause):
            action()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def cpu_seconds(bench: Bench) -> float:
    """Of the daemon and its children, running or ended."""
    return float(sum(sum(process.cpu_times()[:4]) for process in family(bench)))
