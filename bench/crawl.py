"""Crawling, and the stale check at rest: python -m bench.crawl"""

import argparse
import json
import random
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from bench.harness import Bench, Corpus, percentile, throwaway, wait_until

_FUNCTIONS = 12
_PER_FOLDER = 50
_TARGETS = {"crawl_s": 60, "refresh_s": 1, "ingest_added_p95_ms": 100, "stale_idle_ms": 100}
# For each suffix: an import, a function's first line, a statement, and the function's end.
_SHAPES = {
    "py": (
        "from app.p{folder}.m{other} import f{other}_0\n",
        "def {name}(a):\n",
        "    a = {call}(a + {n}) * 2\n",
        "\n",
    ),
    "ts": (
        "import {{ f{other}_0 }} from '../p{folder}/m{other}'\n",
        "export function {name}(a: number) {{\n",
        "  a = {call}(a + {n}) * 2\n",
        "}}\n",
    ),
    "go": ('import . "bench/app/p{folder}"\n', "func {name}(a int) {{\n", "\ta = {call}(a + {n}) * 2\n", "}}\n"),
    "rs": (
        "use crate::p{folder}::m{other}::f{other}_0;\n",
        "pub fn {name}(mut a: u32) {{\n",
        "    a = {call}(a + {n}) * 2;\n",
        "}}\n",
    ),
}


def _path(project: Path, number: int) -> Path:
    return project / "app" / f"p{number // _PER_FOLDER}" / f"m{number}.{list(_SHAPES)[number % 4]}"


def _write_sources(project: Path, files: int) -> None:
    """Files of about 125 lines in four languages, each importing up to five others."""
    choose = random.Random(1)
    for number in range(files):
        path = _path(project, number)
        imports, start, statement, end = _SHAPES[path.suffix[1:]]
        others = sorted({choose.randrange(number % 4, files, 4) for _ in range(5)})
        text = ["package p\n"] * (path.suffix == ".go")
        text += [imports.format(folder=other // _PER_FOLDER, other=other) for other in others]
        for index in range(_FUNCTIONS):
            text.append(start.format(name=f"f{number}_{index}"))
            text += [statement.format(call=f"f{choose.choice(others)}_0", n=n) for n in range(8)]
            text.append(end.format())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(text))
    (project / "app" / "go.mod").write_text("module bench/app\n")
    (project / "app" / "lib.rs").write_text("")


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _crawling(bench: Bench, files: int) -> dict[str, float]:
    project, corpus, numbers = bench.root / "project", Corpus(), count(1000)
    _write_sources(project, files)
    bench.commit(project, "app")
    [memory] = corpus.write(project, 100)
    bench.start(project)

    def ingestion() -> float:
        """Milliseconds from an append until search finds it."""
        word = f"probe{(number := next(numbers))}"
        with memory.open("a") as file:
            file.write(corpus.entry(number, word))
        waited = wait_until(
            lambda: bench.ask("search", project=project, query=word, archived=True, record=False)["results"]
        )
        time.sleep(0.05)
        return 1000 * waited

    at_rest = [ingestion() for _ in range(30)]
    crawl, took = partial(bench.ask, "crawl", project=project), []
    thread = threading.Thread(target=lambda: took.append(_seconds(crawl)))
    thread.start()
    during = [ingestion()]
    while thread.is_alive():
        during.append(ingestion())
    if crawl()["files"] < files:
        sys.exit("the crawl missed files")
    refreshes = []
    for number in range(3):
        with _path(project, 0).open("a") as file:
            file.write(f"def added_{number}(): ...\n")
        bench.commit(project, "app")
        refreshes.append(_seconds(crawl))
        bench.ask("code.callers", project=project, symbol=f"added_{number}")
    _path(project, 0).with_name("new.py").write_text("")
    bench.commit(project, "app")
    return {
        "crawl_s": took[0],
        "refresh_s": percentile(refreshes, 0.5),
        "new_file_s": _seconds(crawl),
        "callers_ms": 1000 * _seconds(lambda: bench.ask("code.callers", project=project, symbol="f4_0")),
        "ingest_at_rest_p95_ms": percentile(at_rest, 0.95),
        "ingest_during_crawl_p95_ms": percentile(during, 0.95),
        "ingest_added_p95_ms": percentile(during, 0.95) - percentile(at_rest, 0.95),
    }


def _staleness(bench: Bench, projects: int, entries: int) -> dict[str, float]:
    corpus, folders = Corpus(), [bench.root / f"project-{number}" for number in range(projects)]
    for folder in folders:
        _write_sources(folder, 4)
        bench.commit(folder, "app")
        memory = corpus.write(folder, 1)[0]
        cited = (corpus.entry(n, "`f0_1` in app/p0/m0.py" * (n % 5 == 0)) for n in range(entries // projects))
        memory.write_text("".join(cited))
    bench.configure(embeddings={"enabled": False}, code={"stale_seconds": 0})
    bench.start(*folders)
    wait_until(lambda: sum(p["entries"] for p in bench.ask("project.list")["projects"]) > entries - projects, pause=1)
    started = time.perf_counter()
    if not bench.ask("job.run", name="stale")["tied"]:
        sys.exit("no entry was tied")
    first = time.perf_counter() - started
    idle = [_seconds(lambda: bench.ask("job.run", name="stale")) for _ in range(9)]
    return {"stale_first_s": first, "stale_idle_ms": 1000 * percentile(idle, 0.5)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5000)
    parser.add_argument("--projects", type=int, default=200)
    parser.add_argument("--entries", type=int, default=100_000)
    options = parser.parse_args()
    with throwaway() as bench:
        figures = _crawling(bench, options.files)
    with throwaway() as bench:
        figures |= _staleness(bench, options.projects, options.entries)
    missed = [name for name, most in _TARGETS.items() if figures[name] >= most]
    print(json.dumps({name: round(value, 3) for name, value in figures.items()} | {"missed": missed}, indent=2))
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
