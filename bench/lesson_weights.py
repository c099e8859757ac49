"""Fitting the weights by which lessons are chosen: a choice among a moment's candidates and silence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from echokeep.search.triggers.candidates import Pool
from echokeep.search.triggers.signs import AGAINST, FOR

KINDS = ("prompt", "command", "edit", "failure")
_SIGNS = ("base", *FOR, *AGAINST)
# The cost of a weight, and of a kind of moment's departure from it, for each squared unit.
SHRINK, SHRINK_KINDS = 0.3, 1.5
_STEPS = 500


class Case(NamedTuple):
    kind: str
    pool: Pool
    right: list[bool]  # for each candidate
    needed: bool  # if not, silence is right too


def fit(cases: Sequence[Case]) -> dict[str, dict[str, float]]:
    """For each kind of moment, each sign's weight. A sign for a lesson never weighs against it, nor the reverse."""
    # A needed lesson that is no candidate says nothing about weights.
    cases = [case for case in cases if case.pool.candidates and (any(case.right) or not case.needed)]
    strengths = np.array(
        [
            [(case.pool.signs | each.evidence.signs | {"base": 1}).get(sign, 0) for sign in _SIGNS]
            for case in cases
            for each in case.pool.candidates
        ],
        np.float32,
    )
    case_of = np.repeat(np.arange(len(cases)), [len(case.right) for case in cases])
    of_kind = np.eye(len(KINDS), dtype=np.float32)[[KINDS.index(case.kind) for case in cases]][case_of]
    right = np.concatenate([case.right for case in cases])
    silence = np.array([not case.needed for case in cases], float)
    least = np.array([0 if sign in FOR else -np.inf for sign in _SIGNS])
    most = np.array([0 if sign in AGAINST else np.inf for sign in _SIGNS])
    weights = np.zeros((len(KINDS), len(_SIGNS)))
    weights[:, 0] = -6
    momentum, scale = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, _STEPS + 1):  # Adam, on the log of the chance of a right choice
        odds = np.exp((strengths @ weights.T.astype(np.float32) * of_kind).sum(axis=1), dtype=float)
        whole, wanted = 1 + np.bincount(case_of, odds), silence + np.bincount(case_of, odds * right)
        excess = odds / whole[case_of] - odds * right / wanted[case_of]
        shared = weights.mean(axis=0)
        cost = SHRINK * shared / len(KINDS) + SHRINK_KINDS * (weights - shared)
        cost[:, 0] = 0
        gradient = (of_kind.T * excess.astype(np.float32)) @ strengths + cost
        momentum, scale = 0.9 * momentum + 0.1 * gradient, 0.99 * scale + 0.01 * gradient**2
        rate = 0.15 * (1 - step / (_STEPS + 1))
        weights = np.clip(weights - rate * momentum / (np.sqrt(scale / (1 - 0.99**step)) + 1e-8), least, most)
    return {
        kind: {sign: round(float(weight), 2) for sign, weight in zip(_SIGNS, row, strict=True) if abs(weight) >= 0.005}
        for kind, row in zip(KINDS, weights, strict=True)
    }
