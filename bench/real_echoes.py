"""The main job on Rune's own echo files: python -m bench.real_echoes DIR"""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Bench, percentile, throwaway, wait_until


def checks(bench: Bench, source: Path) -> Iterator[tuple[str, bool]]:
    project = bench.root / "project"
    files = {role: project / ".rune/echoes" / role / "MEMORY.md" for role in ("planner", "reviewer")}
    for role, file in files.items():
        file.parent.mkdir(parents=True)
        shutil.copyfile(source / role / "MEMORY.md", file)
    bench.configure(embeddings={"enabled": False}, schedule={"graduation_seconds": 0})
    bench.start(project)
    yield "doctor finds no error", all(f["severity"] != "error" for f in bench.ask("doctor")["findings"])

    entries = bench.ask("list", project=project)["entries"]
    yield "513 entries: 23 and 490", Counter(e["role"] for e in entries) == {"planner": 23, "reviewer": 490}
    [arc] = (e for e in entries if e["title"] == "Proven Arc Pipeline Patterns")
    yield "Proven Arc Pipeline Patterns keeps nine bullets", arc["content"].count("- **") == 9

    archived = {move["id"] for move in bench.ask("gc")["transitions"] if move["to"] == "archival"}
    observations = {e["id"] for e in entries if e["tier"] == "observations"}
    yield "the first graduation archives the 496 observations only", archived == observations and len(archived) == 496

    first = bench.ask("search", project=project, query="pipe masks pytest exit code")["results"][0]
    yield "Review 93ce2417ec comes first", first["title"] == "Review 93ce2417ec"
    yield "with the answer in its snippet", "causes `$?` to always be 0" in first["snippet"]
    yield (
        "both files are untouched",
        all(f.read_bytes() == (source / r / f.name).read_bytes() for r, f in files.items()),
    )

    offered = bench.ask("elevate.candidates", project=project, domain="general")["candidates"]
    elevate = {"project": project, "domain": "general", "ids": [e["id"] for e in offered if e["role"] == "planner"]}
    once, twice = bench.ask("elevate", **elevate), bench.ask("elevate", **elevate)
    yield "the 12 curated planner entries are elevated once", (len(once["elevated"]), twice["elevated"]) == (12, [])
    yield (
        "which leaves their file untouched",
        files["planner"].read_bytes() == (source / "planner/MEMORY.md").read_bytes(),
    )
    found = bench.ask("search", project=bench.root, query="ghost team", scope="global", record=False)["results"][0]
    yield (
        "they are found from elsewhere, with fresh counters",
        (found["title"], found["access_count"]) == (arc["title"], 0),
    )

    def searchable(word: str) -> float:
        return wait_until(lambda: bench.ask("search", project=project, query=word, record=False)["results"])

    reviewer = files["reviewer"]
    reviewer.write_bytes(b"## Notes - Topmost (2026-01-01)\n\nqqtop\n\n" + reviewer.read_bytes())
    searchable("qqtop")
    after = [e["id"] for e in bench.ask("list", project=project)["entries"] if e["title"] != "Topmost"]
    yield "an entry at the top changes no other id", after == [e["id"] for e in entries]

    times = []
    for number in range(100):
        with reviewer.open("a") as file_end:
            file_end.write(f"\n## Notes - Appended {number} (2026-01-01)\n\nqq{number}\n")
        times.append(searchable(f"qq{number}") * 1000)
    yield (
        f"an append is searchable in {percentile(times, 0.95):.0f} ms at p95 (target 300)",
        percentile(times, 0.95) < 300,
    )


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    failed = False
    with throwaway() as bench:
        for claim, holds in checks(bench, Path(sys.argv[1])):
            print("ok    " if holds else "FAILED", claim)
            failed |= not holds
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
