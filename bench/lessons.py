"""How often the right lesson arrives, and how often a needless one: python -m bench.lessons [DIR...] [--fit]

It always tries the small projects of `everyday_lessons.toml`. A folder adds more. It has `files.jsonl` (repo, path,
text) and `moments.jsonl` (repo, kind, its prompt, command, path, text or error, and the lines that it needs in `expect`
or could use in `also`, each as file and line).
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from bench.harness import REPOSITORY, Bench, throwaway
from bench.lesson_weights import KINDS, Case, fit
from daemon.app import App, open_app
from daemon.dispatch import dispatch
from echokeep.base.home import Home
from echokeep.search.embedding import embed_batch
from echokeep.search.triggers.candidates import Pool, gather
from echokeep.search.triggers.chances import AT_MOST, Weights, fitted, odds_of_speaking, ranked
from echokeep.search.triggers.clues import Clues, clues_of
from echokeep.search.triggers.lessons import derive, pick
from echokeep.search.triggers.library import Library
from echokeep.search.triggers.moment import Moment
from echokeep.store import projects

ARRIVED_TARGET, NOISE_TARGET = 0.5, 0.1
# The noise that the threshold is set for, on repositories that the weights were not fitted to.
NOISE_AIM = 0.045
_MEMORY = ".claude/memory/"
_EVERYDAY = Path(__file__).with_name("everyday_lessons.toml")
_KIND_BY_KEY = {"error": "failure", "command": "command", "path": "edit", "prompt": "prompt"}
_ANYWHERE = "ordinary anywhere"
_RUN = 6  # this many words in a row show that a rule was quoted


class Labelled(NamedTuple):
    name: str
    texts: dict[tuple[str, str], str]  # by repository and path
    labels: list[dict[str, Any]]  # each moment, whether it is `needed`, and the `rules` that are right to quote


class Trial(NamedTuple):
    folder: str
    repo: str
    label: dict[str, Any]
    clues: Clues
    pool: Pool

    @property
    def needed(self) -> bool:
        return bool(self.label["needed"])

    def is_right(self, text: str) -> bool:
        lengths = [(rule, max(1, min(_RUN, len(re.findall(r"\w+", rule))))) for rule in self.label["rules"]]
        return any(_runs(rule, length) & _runs(text, length) for rule, length in lengths)

    def case(self) -> Case:
        right = [self.is_right(each.row.content) for each in self.pool.candidates]
        return Case.of(self.label["kind"], self.pool, right, needed=self.needed)

    def told(self, weights: Weights) -> list[str]:
        return [choice.quote for choice in pick(derive(self.clues, self.pool, weights), AT_MOST)]


@cache
def _runs(text: str, length: int) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[at : at + length]) for at in range(len(words) - length + 1)}


def _rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text().split("\n") if line]


def read_folder(folder: Path) -> Labelled:
    texts = {(row["repo"], row["path"]): row["text"] for row in _rows(folder / "files.jsonl")}
    labels = _rows(folder / "moments.jsonl")
    for label in labels:
        label["needed"], label["rules"] = bool(label["expect"]), []
        for place in label["expect"] or label.get("also", []):
            text = texts[label["repo"], place["file"]]
            # A memory file is on one subject, so any of it will do.
            is_whole = place["file"].startswith(_MEMORY) and not place["file"].endswith("/MEMORY.md")
            label["rules"].append(text if is_whole else text.split("\n")[place["line"] - 1])
    return Labelled(folder.name, texts, labels)


def _everyday() -> dict[str, Any]:
    return tomllib.loads(_EVERYDAY.read_text(encoding="utf-8"))


def _kind(label: Mapping[str, Any]) -> str:
    return next(kind for key, kind in _KIND_BY_KEY.items() if key in label)


def anywhere(repos: Sequence[str]) -> Labelled:
    """Moments that need no lesson in any project. Each is tried in every ninth one."""
    labels = [
        label | {"repo": repo, "kind": _kind(label), "needed": False, "rules": []}
        for number, label in enumerate(_everyday()["anywhere"])
        for repo in repos[number % 9 :: 9]
    ]
    return Labelled(_ANYWHERE, {}, labels)


def everyday() -> Labelled:
    found = Labelled("everyday", {}, [])
    for repo, project in _everyday()["projects"].items():
        found.texts.update({(repo, path): text for path, text in project["files"].items()})
        lines = "\n".join(project["files"].values()).split("\n")
        for label in project["moments"]:
            wanted = label.get("needs") or label.get("may")
            rules = [line for line in lines if wanted and any(words in line for words in wanted.split("|"))]
            found.labels.append(
                label | {"repo": repo, "kind": _kind(label), "needed": "needs" in label, "rules": rules}
            )
    return found


def _checkout(bench: Bench, repo: str) -> Path:
    return bench.root / re.sub(r"\W", "-", repo)


def load(bench: Bench, app: App, data: Labelled) -> None:
    """Lay out each repository, with its memory where Claude Code keeps it, and index it."""
    checkouts = set()
    for (repo, path), text in data.texts.items():
        checkouts.add(checkout := _checkout(bench, repo))
        memory = bench.root / "user/.claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(checkout)) / "memory"
        file = memory / path.removeprefix(_MEMORY) if path.startswith(_MEMORY) else checkout / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    for checkout in checkouts:
        subprocess.run(["git", "init", "-q", checkout], check=True)
    dispatch(app, "project.add", {"paths": sorted(map(str, checkouts))})
    app.catch_up()
    while embed_batch(app, wait=600):
        pass


def trials(bench: Bench, app: App, data: Labelled, *, by_meaning: bool) -> Iterator[Trial]:
    with app.store.read() as db:
        ids = {project.path: project.id for project in projects.registered(db)}
        for label in data.labels:
            repo = label["repo"]
            said = {name: label[name] for name in ("prompt", "command", "text", "error") if name in label}
            clues = clues_of(replace(Moment(label["kind"], **said), paths=(label["path"],) if "path" in label else ()))
            scope = [ids[_checkout(bench, repo)]]
            indexes = Library.of(app).indexes(app, db, scope)
            pool = gather(app, db, scope, indexes, clues if by_meaning else clues._replace(gist=""))
            yield Trial(data.name, repo, label, clues, pool)


def is_wrong(trial: Trial, weights: Weights) -> bool:
    told = trial.told(weights)
    return (trial.needed or bool(told)) and not any(map(trial.is_right, told))


def left_out(all_trials: Sequence[Trial]) -> tuple[dict[str, Weights], Weights]:
    """For each repository, weights and a threshold that come from the others. Also those from all."""
    repos = sorted({trial.repo for trial in all_trials})
    cases = [(trial.repo, trial.case()) for trial in all_trials]
    signs = {repo: fit([case for its, case in cases if its != repo]) for repo in repos}
    # Those that are ordinary anywhere are too easy to set a threshold by.
    ordinary = [trial for trial in all_trials if not trial.needed and trial.folder != _ANYWHERE]
    # The odds of each ordinary moment at which speaking would be noise.
    noisy = [
        (odds_of_speaking(ranked(trial.pool, trial.label["kind"], eager)), trial.repo)
        for trial in ordinary
        if is_wrong(trial, eager := Weights(signs[trial.repo], 0))
    ]

    def lowest(without: str) -> float:
        allowed = int(NOISE_AIM * sum(trial.repo != without for trial in ordinary))
        return round([*sorted((odds for odds, repo in noisy if repo != without), reverse=True), 0][allowed] + 0.01, 2)

    whole = Weights(fit([case for _, case in cases]), lowest(""))
    return {repo: Weights(signs[repo], lowest(repo)) for repo in repos}, whole


def report(title: str, all_trials: Sequence[Trial], weights: Mapping[str, Weights], *, misses: bool) -> bool:
    met = True
    for folder in dict.fromkeys(trial.folder for trial in all_trials):
        results = [(trial, is_wrong(trial, weights[trial.repo])) for trial in all_trials if trial.folder == folder]
        print(f"{folder}, {title}")
        for name, needed in (("arrived", True), ("noise", False)):
            if not any(trial.needed == needed for trial, _ in results):
                continue
            shares = {
                kind: fmean(
                    [
                        wrong != needed
                        for each, wrong in results
                        if each.needed == needed and kind in ("all", each.label["kind"])
                    ]
                    or [0]
                )
                for kind in ("all", *KINDS)
            }
            print(f"  {name:8}", *(f"{kind} {share:.2f} " for kind, share in shares.items()))
            met &= shares["all"] >= ARRIVED_TARGET if needed else shares["all"] <= NOISE_TARGET
        for trial, wrong in results:
            if wrong and misses:
                print(json.dumps(trial.label), *trial.told(weights[trial.repo]), sep="\n    ")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--fit", action="store_true", help="leave each repository out in turn, then write new weights")
    parser.add_argument("--misses", action="store_true", help="show each moment that went wrong")
    parser.add_argument("--model", help="a folder with the embedding model, which is otherwise downloaded")
    options = parser.parse_args()
    met, written, sets = True, {}, [*map(read_folder, options.folders), everyday()]
    with throwaway() as bench:
        bench.configure(embeddings={"model": options.model} if options.model else {})
        os.environ.clear()
        os.environ.update(bench.env)
        with open_app(Home.from_environment(), to_stderr=False) as app:
            for data in sets:
                load(bench, app, data)
            sets.append(anywhere(list(dict.fromkeys(repo for data in sets for repo, _ in data.texts))))
            for name, by_meaning in (("with_model", True), ("without_model", False)):
                found = [trial for data in sets for trial in trials(bench, app, data, by_meaning=by_meaning)]
                weights = {trial.repo: fitted(by_meaning=by_meaning) for trial in found if not options.fit}
                if options.fit:
                    weights, whole = left_out(found)
                    written[name] = whole._asdict()
                title = f"{name.replace('_', ' the ')}, {'each repository left out' if options.fit else 'as shipped'}"
                met &= report(title, found, weights, misses=options.misses)
    if written:
        (REPOSITORY / "echokeep/search/triggers/weights.json").write_text(json.dumps(written, indent=1) + "\n")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
