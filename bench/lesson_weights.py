"""Fitting the weights by which lessons are chosen: a choice among a moment's candidates and silence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from echokeep.search.triggers.candidates import Pool
from echokeep.search.triggers.evidence import AGAINST, FOR

KINDS = ("prompt", "command", "edit", "failure")
_SIGNS = ("base", *FOR, *AGAINST)
# The cost of a weight, and of a kind of moment's departure from it, for each squared unit.
SHRINK, SHRINK_KINDS = 0.3, 10
# Where the others start from 0, these start from what they plainly mean. They are too rare to be learnt in full.
_EXPECTED = {
    "forbidden_command": 4,
    "forbidden_code": 4,
    "ruled_file": 4,
    "forbidden_phrase": 3,
    "needs_option": 3,
    "same_program": 2,
    "half_forbidden": -2,
    "other_action": -2,
    "reports": -3,
    "pointer": -2,
    "many_points": -1,
    "other_file": -2,
    "excepted": -5,
    "own_bug": -1.5,
    "forbidden_tool": 2,
    "rival_tool": 4,
    "occasion_command": 2,
    "lacks_option": 1.5,
    "other_tool": 1.5,
    "other_language": -3,
    "nothing_more": -4,
    "heeded": -2,
    "only_reads": -5,
    "only_asks": -5,
    "small_change": -4,
    "chatter": -5,
    "slip": -3,
}
_STEPS = 200


class Case(NamedTuple):
    kind: str
    strengths: NDArray[np.float32]  # of each sign, for each candidate
    right: list[bool]  # for each candidate
    needed: bool  # if not, silence is right too

    @classmethod
    def of(cls, kind: str, pool: Pool, right: list[bool], *, needed: bool) -> "Case":
        signs = [each.evidence.signs | {"base": 1} for each in pool.candidates]
        return cls(
            kind, np.array([[each.get(sign, 0) for sign in _SIGNS] for each in signs], np.float32), right, needed
        )


class _Table(NamedTuple):
    """The cases of one kind, with a row for each candidate."""

    strengths: NDArray[np.float32]
    case_of: NDArray[np.intp]
    right: NDArray[np.bool_]
    silence: NDArray[np.bool_]  # for each case, whether that is right

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "_Table":
        case_of = np.repeat(np.arange(len(cases)), [len(case.right) for case in cases])
        strengths = np.concatenate([np.empty((0, len(_SIGNS)), np.float32), *(case.strengths for case in cases)])
        right = np.array([each for case in cases for each in case.right], bool)
        return cls(strengths, case_of, right, np.array([not case.needed for case in cases], bool))

    def slope(self, weights: NDArray[np.float64]) -> NDArray[np.float32]:
        """Of minus the log of the chance of a right choice."""
        odds = np.exp(self.strengths @ weights.astype(np.float32), dtype=float)
        whole = 1 + np.bincount(self.case_of, odds)
        wanted = self.silence + np.bincount(self.case_of, odds * self.right)
        excess = odds / whole[self.case_of] - odds * self.right / wanted[self.case_of]
        return np.asarray(excess.astype(np.float32) @ self.strengths)


def fit(cases: Sequence[Case]) -> dict[str, dict[str, float]]:
    """For each kind of moment, each sign's weight. A sign for a lesson never weighs against it, nor the reverse."""
    # A needed lesson that is no candidate says nothing about weights.
    cases = [case for case in cases if case.right and (any(case.right) or not case.needed)]
    tables = [_Table.of([case for case in cases if case.kind == kind]) for kind in KINDS]
    least = np.array([0 if sign in FOR else -np.inf for sign in _SIGNS])
    most = np.array([0 if sign in AGAINST else np.inf for sign in _SIGNS])
    expected = np.array([_EXPECTED.get(sign, 0) for sign in _SIGNS], float)
    weights = np.tile(expected, (len(KINDS), 1))
    weights[:, 0] = -6
    momentum, scale = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, _STEPS + 1):  # Adam
        shared = weights.mean(axis=0)
        cost = SHRINK * (shared - expected) / len(KINDS) + SHRINK_KINDS * (weights - shared)
        cost[:, 0] = 0
        slope = np.array([table.slope(row) for table, row in zip(tables, weights, strict=True)]) + cost
        momentum, scale = 0.9 * momentum + 0.1 * slope, 0.99 * scale + 0.01 * slope**2
        rate = 0.25 * (1 - step / (_STEPS + 1))
        weights = np.clip(weights - rate * momentum / (np.sqrt(scale / (1 - 0.99**step)) + 1e-8), least, most)
    return {
        kind: {sign: round(float(weight), 2) for sign, weight in zip(_SIGNS, row, strict=True) if abs(weight) >= 0.005}
        for kind, row in zip(KINDS, weights, strict=True)
    }
