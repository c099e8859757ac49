"""Search quality, through a real daemon: python -m bench.relevance --locomo DIR --echoes DIR"""

import argparse
import json
import re
import shutil
import sys
import time
import tomllib
from pathlib import Path
from statistics import mean, median
from typing import Any

from bench.harness import Bench, percentile, throwaway, wait_until
from bench.measuring import resident
from bench.prompts import RELATED, UNRELATED

RECALL_TARGET = 0.72
INJECTION_TARGET = 0.05


def settle(bench: Bench, project: Path) -> None:
    """Wait until everything is embedded, and the reranking model has been fetched and loaded."""
    bench.ask("doctor")
    wait_until(lambda: not bench.ask("status")["model"]["waiting"], timeout=3600, pause=0.5)
    wait_until(lambda: bench.ask("search", project=project, query="what changed", record=False)["reranked"], pause=0.5)


def write_conversation(project: Path, sample: dict[str, Any]) -> list[tuple[str, set[str]]]:
    """One entry for each turn, titled with its label. Returns the questions with their evidence."""
    sessions = (
        turns for name, turns in sample.get("conversation", sample).items() if re.fullmatch(r"session_\d+", name)
    )
    turns = {turn["dia_id"]: f"{turn['speaker']}: {turn['text']}" for session in sessions for turn in session}
    file = project / ".rune/echoes/talk/MEMORY.md"
    file.parent.mkdir(parents=True)
    file.write_text("".join(f"## Notes — {label} (2024-01-01)\n\n{text}\n\n" for label, text in turns.items()))
    questions = ((qa["question"], set(qa["evidence"]) & turns.keys()) for qa in sample["qa"] if qa["category"] != 5)
    return [(question, evidence) for question, evidence in questions if evidence]


def locomo(bench: Bench, folder: Path) -> bool:
    asked = {}
    for file in sorted(folder.glob("*.json")):
        asked[bench.root / file.stem] = write_conversation(bench.root / file.stem, json.loads(file.read_text()))
    bench.ask("project.add", paths=list(asked))
    settle(bench, next(iter(asked)))
    recall = {}
    for name, rerank in (("not reranked", False), ("reranked", True)):
        shares, times = [], []
        for project, questions in asked.items():
            for question, evidence in questions:
                started = time.perf_counter()
                results = bench.ask("search", project=project, query=question, record=False, rerank=rerank)["results"]
                times.append((time.perf_counter() - started) * 1000)
                shares.append(len(evidence & {result["title"] for result in results}) / len(evidence))
        recall[rerank] = mean(shares)
        print(
            f"LoCoMo, {name}: recall@10 {mean(shares):.3f} over {len(shares)} questions; "
            f"median {median(times):.0f} ms, p95 {percentile(times, 0.95):.0f} ms"
        )
    print(f"target {RECALL_TARGET}, reranked; the daemon and both models take {resident(bench):.0f} MiB")
    return recall[True] >= RECALL_TARGET


def injections(bench: Bench, folder: Path) -> bool:
    project = bench.root / "echoes"
    for file in folder.glob("*/MEMORY.md"):
        (project / ".rune/echoes" / file.parent.name).mkdir(parents=True)
        shutil.copyfile(file, project / ".rune/echoes" / file.parent.name / file.name)
    bench.ask("project.add", paths=[project])
    settle(bench, project)
    met = True
    for when in ("before graduation", "after graduation"):
        if when.startswith("after"):
            bench.ask("gc")
        texts = {
            prompt: bench.ask("hook.event", event="user-prompt-submit", project=project, session="", prompt=prompt)[
                "context"
            ]
            for prompt in (*UNRELATED, *RELATED)
        }
        wrong = [prompt for prompt in UNRELATED if texts[prompt]]
        right = sum(title in texts[prompt] for prompt, title in RELATED.items())
        searched = sum(bool(bench.ask("search", project=project, query=q, record=False)["results"]) for q in UNRELATED)
        print(
            f"{when}: {len(wrong)} of {len(UNRELATED)} unrelated prompts inject something (target under "
            f"{INJECTION_TARGET:.0%}) {wrong}; {right} of {len(RELATED)} related ones inject their answer; "
            f"as searches, {searched} unrelated ones find something"
        )
        met &= len(wrong) / len(UNRELATED) < INJECTION_TARGET
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locomo", type=Path, help="a folder of LoCoMo conversations, one JSON file each")
    parser.add_argument("--echoes", type=Path, help="Rune's own echoes: a folder with planner/ and reviewer/")
    parser.add_argument("--set", action="append", default=[], metavar="search.min_coverage=0.3", help="a setting")
    options = parser.parse_args()
    if not (options.locomo or options.echoes):
        parser.error("give --locomo, --echoes or both")
    with throwaway() as bench:
        bench.configure(**tomllib.loads("\n".join(["schedule.graduation_seconds=0", *options.set])))
        bench.start()
        met = [injections(bench, options.echoes)] if options.echoes else []
        met += [locomo(bench, options.locomo)] if options.locomo else []
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
