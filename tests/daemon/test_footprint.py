import platform
import re
from pathlib import Path

import pytest

from daemon import footprint
from tests.support.sandbox import echoes, entry, wait_until, write


@pytest.mark.parametrize(
    ("seconds", "trimmed_at"),
    [
        pytest.param([0.001] * 50, [], id="idle"),
        pytest.param([0, 1, 0, 0], [2], id="after a burst"),
        pytest.param([5, 5, 5, 0, 0], [3], id="not during one"),
        pytest.param([0.125] * 32, [15, 31], id="light work adds up"),
    ],
)
def test_memory_is_given_back_after_work_and_not_for_nothing(app, monkeypatch, seconds, trimmed_at):
    used, trims = [], []
    monkeypatch.setattr(footprint.time, "process_time", lambda: sum(used))
    monkeypatch.setattr(app.store, "shrink", lambda: trims.append(len(used) - 1))
    trimmer = footprint.Trimmer(app.store)
    for in_this_tick in seconds:
        used.append(in_this_tick)
        trimmer.tick()
    assert trims == trimmed_at


def test_store_goes_on_after_giving_its_caches_back(app, call, project):
    for title in ("Before", "After"):
        write(echoes(project, title), entry(title))
        assert title in [item["title"] for item in call("list", project=project)["entries"]]
        app.store.shrink()


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="glibc's heaps")
def test_no_thread_of_the_daemon_has_a_heap_of_its_own(sandbox, project):
    write(echoes(project), entry("Indexed"))
    daemon = sandbox.start(project)
    wait_until(lambda: sandbox.titles("indexed"))
    # Such a heap is an aligned 64 MiB, of which the unused end is mapped without access.
    maps = Path(f"/proc/{daemon.process.pid}/maps").read_text()
    pairs = re.findall(r"^(\w+)-(\w+) rw-p 0+ 00:00 0 *\n(?=\2-(\w+) ---p)", maps, re.MULTILINE)
    assert pairs, "threads' stacks have this shape too"
    assert [start for start, _, end in pairs if int(start, 16) % 2**26 == int(end, 16) % 2**26 == 0] == []
