"""How well pairs of statements are told apart: python -m bench.pairs FOLDER MODEL_FOLDER [--fit] [--misses]

FOLDER holds `pairs.jsonl`, whose lines have `repo`, `old`, `new` and a `label`: `reversed`, `same` or `distinct`.
`bench/data` adds model-written, model-labelled pairs in everyday words. Only `pairs_fitted.tsv` is fitted.
"""

import argparse
import csv
import json
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from echokeep.model.comparing.judgement import judge
from echokeep.model.comparing.signs import Signs, measure
from echokeep.model.comparing.statement import read_statement
from echokeep.model.comparing.weights import FITTED, Fitted, Weights
from echokeep.search.embeddings.model import Model

RIGHT = {"reversed": "reversal", "same": "repeat", "distinct": None}
CAUGHT_TARGET, FALSE_TARGET = 0.7, 0.05
# A sign that is seldom there would be shrunk to nothing by the penalty that suits the others.
_PENALTY, _PENALTY_OF_RARE = 1.0, 0.3
_RARE = ("change", "change_of_choice", "alternative", "other_subject", "other_opening", "opposed")
# Each sign may count only in the direction that it was written for, which keeps a small sample from misleading.
_RELATED = """
    +cosine +overlap +contained +same_order -own_words +same_label -other_label -other_subject -two_swaps
    -other_opening -one_word +much_shared +same_values +change +value_in_place +only_values -other_values
    +command_changed +number_swapped +alternative +opposed +both_refuse +change_of_choice
"""
_DISAGREE = """
    +reworded +own_words +same_label +same_order +only_values +value_swapped +value_in_place +value_dropped
    +command_changed +number_swapped +name_swapped +alternative +opposed -both_refuse +roles_swapped +narrowed +change
    +change_of_choice -contained
"""


class Pair(NamedTuple):
    group: str  # left out together
    label: str
    old: str
    new: str
    signs: Signs


def measured(rows: list[dict[str, str]], model: Model) -> list[Pair]:
    pairs = []
    for number, row in enumerate(rows):
        old, new = row["old"], row["new"]
        cosine = max(float(model.embed(old) @ model.embed(new)), 0)
        signs = measure(read_statement(old), read_statement(new))[0]._replace(cosine=cosine)
        pairs.append(Pair(row.get("repo", str(number % 5)), row["label"], old, new, signs))
    return pairs


def _logistic(pairs: list[Pair], answers: list[bool], signed: list[str]) -> Weights:
    names, directions = [each[1:] for each in signed], np.array([0, *(int(f"{each[0]}1") for each in signed)])
    x = np.array([[1, *(getattr(pair.signs, name) for name in names)] for pair in pairs], float)
    penalty = np.array([1e-6, *(_PENALTY_OF_RARE if name in _RARE else _PENALTY for name in names)])
    free: NDArray[np.bool_] = np.ones(len(directions), bool)
    while True:
        weights, used = np.zeros(len(directions)), x * free
        for _ in range(15):
            chance = 1 / (1 + np.exp(-used @ weights))
            curvature = (used.T * (chance * (1 - chance))) @ used + np.diag(penalty)
            weights -= np.linalg.solve(curvature, used.T @ (chance - answers) + penalty * weights)
        if (weights * directions).min() > -1e-9:
            named = zip(["constant", *names], weights.round(2).tolist(), strict=True)
            return {name: weight for name, weight in named if weight}
        free[np.argmin(weights * directions)] = False


def fit(pairs: list[Pair]) -> Fitted:
    related = [pair for pair in pairs if pair.label != "distinct"]
    disagree = _logistic(related, [pair.label == "reversed" for pair in related], _DISAGREE.split())
    answers, signs = [pair.label != "distinct" for pair in pairs], _RELATED.split()
    return Fitted(_logistic(pairs, answers, signs[1:]), _logistic(pairs, answers, signs), disagree)


def report(name: str, pairs: list[Pair], fitted: dict[str, Fitted], *, model: bool, misses: bool = False) -> bool:
    right, total = Counter[str](), Counter(pair.label for pair in pairs)
    for pair in pairs:
        cosine = partial(float, pair.signs.cosine) if model else lambda: None
        judgement = judge(read_statement(pair.old), read_statement(pair.new), cosine, fitted[pair.group])
        got = judgement.relation if judgement else None
        right[pair.label] += got == RIGHT[pair.label]
        if misses and got != RIGHT[pair.label]:
            print(f"{pair.label} taken for {got}", pair.old, pair.new, sep="\n  ")
    reversals, repeats, distinct = (right[label] / total[label] for label in RIGHT)
    sizes = ", ".join(str(total[label]) for label in RIGHT)
    print(f"  {name} ({sizes}): reversals {reversals:.2f}, repeats {repeats:.2f}, distinct flagged {1 - distinct:.2f}")
    return min(reversals, repeats) >= CAUGHT_TARGET and 1 - distinct <= FALSE_TARGET


def _written(name: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / "data" / name).open() as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("model", type=Path, help="the embedding model's folder")
    parser.add_argument("--fit", action="store_true", help="print weights for echokeep/model/comparing/weights.py")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    model = Model(options.model)
    rows = [json.loads(line) for line in (options.folder / "pairs.jsonl").read_text().split("\n") if line]
    real = measured(rows, model)
    everyday, unseen, tools = (measured(_written(f"pairs_{name}.tsv"), model) for name in ("fitted", "unseen", "tools"))
    fitted = real + everyday
    without = {group: fit([pair for pair in fitted if pair.group != group]) for group in {p.group for p in fitted}}
    shipped, met = dict.fromkeys(without, fit(fitted) if options.fit else FITTED), False
    for by_meaning in (False, True):
        print("With the model" if by_meaning else "By words alone")
        told = partial(report, model=by_meaning, misses=options.misses and by_meaning)
        met = told("real, each repository left out of its fit", real, without)
        told("everyday, each fifth left out of its fit", everyday, without)
        told("real, as fitted", real, shipped, misses=False)
        told("everyday, never fitted", unseen, shipped, misses=False)
        told("changes of tool, never fitted", tools, shipped, misses=False)
    if options.fit:
        print(f"FITTED = {fit(fitted)}")
    return met


if __name__ == "__main__":
    sys.exit(not main())
