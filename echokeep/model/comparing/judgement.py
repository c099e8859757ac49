"""From the signs to an answer, by two logistic models: are they about one thing, and if so, do they disagree?

`python -m bench.pairs FOLDER MODEL --fit` gives the weights.
"""

import math
from collections.abc import Callable, Set
from typing import Literal, NamedTuple

from echokeep.model.comparing.signs import Difference, Signs, measure
from echokeep.model.comparing.statement import Statement, read_statement
from echokeep.model.comparing.weights import FITTED, Fitted, Weights
from echokeep.model.quoting import cut

Relation = Literal["repeat", "reversal"]
# How sure it must be that two texts are about one thing.
SURE = 0.6
# Under a half, since a reversal that is folded as a repeat does more harm than the other way round.
_DISAGREE = 0.4
_QUOTED_PHRASES, _QUOTED_WORDS = 2, 8
# In meaningful words.
_BRIEF, _LONG = 16, 60
# Gives the cosine of the two texts' embeddings, or None without a model. It is asked only where that matters.
Cosine = Callable[[], float | None]


class Judgement(NamedTuple):
    relation: Relation
    certainty: float
    reason: str
    explicit: bool  # the texts say so themselves: one refuses what the other asks for, or announces a change


def _chance(weights: Weights, signs: Signs) -> float:
    total = sum(weight * getattr(signs, name, 1) for name, weight in weights.items())
    return 1 / (1 + math.exp(-total))


def _decide(signs: Signs, related_by: Weights, disagree_by: Weights) -> tuple[Relation | None, float]:
    related, disagree = _chance(related_by, signs), _chance(disagree_by, signs)
    # Too rare in the sample to earn a weight, and folding these as repeats would hide a contradiction.
    if signs.roles_swapped or signs.opposed >= 0.75:
        disagree = 1
    return None if related < SURE else "reversal" if disagree >= _DISAGREE else "repeat", related


def _quote(stems: Set[str], statement: Statement) -> str:
    """The first phrases that hold these stems, with the small words between them."""
    spans: list[list[int]] = []
    for place in sorted(statement.sequence.index(stem) for stem in stems if stem in statement.sequence):
        between = statement.sequence[spans[-1][1] : place] if spans else ()
        if spans and len(between) < 3 and not statement.words.intersection(between):
            spans[-1][1] = place + 1
        else:
            spans.append([place, place + 1])
    phrases = [statement.written[start:end] for start, end in spans[:_QUOTED_PHRASES]]
    quoted = (cut(" ".join(words[:_QUOTED_WORDS]), 80) + " …" * (len(words) > _QUOTED_WORDS) for words in phrases)
    return ", ".join(f"`{each}`" for each in quoted) + ", …" * (len(spans) > _QUOTED_PHRASES)


def _reason(old: Statement, new: Statement, signs: Signs, difference: Difference) -> str:
    if signs.opposed >= 0.5:
        sides = ("older", "newer") if difference.older_refuses else ("newer", "older")
        return f"the {sides[0]} turns down {_quote(difference.opposed, old)}, which the {sides[1]} asks for"
    if difference.old and difference.new:
        return f"the older says {_quote(difference.old, old)} where the newer says {_quote(difference.new, new)}"
    if difference.old:
        return f"the newer drops {_quote(difference.old, old)}"
    return f"the newer adds {_quote(difference.new, new)}" if difference.new else "the same words have changed places"


def _are_unlike(old: Statement, new: Statement) -> bool:
    """A quick test that most pairs fail. Only brief texts can disagree with few words in common."""
    shorter, longer = sorted((len(old.words), len(new.words)))
    if longer <= _BRIEF:
        return not shorter
    return len(old.words & new.words) < (0.25 if longer <= _LONG else 0.55) * longer


def _judge_whole(old: Statement, new: Statement, cosine: Cosine, fitted: Fitted) -> Judgement | None:
    if _are_unlike(old, new):
        return None
    if old.sequence == new.sequence:
        return Judgement("repeat", 1, "they have the same words", explicit=False)
    signs, difference = measure(old, new)
    # What fails at the most that a model could say is not put to the model.
    hopeful = _decide(
        signs._replace(cosine=min(1, 0.55 + signs.overlap * 0.6)), fitted.related_by_meaning, fitted.disagree
    )[0]
    if hopeful and (measured := cosine()) is not None:
        relation, certainty = _decide(
            signs._replace(cosine=max(measured, 0)), fitted.related_by_meaning, fitted.disagree
        )
    else:
        relation, certainty = _decide(signs, fitted.related_by_words, fitted.disagree) if hopeful else (None, 0)
    if relation == "reversal":
        explicit = max(signs.change, signs.change_of_choice, signs.opposed) >= 0.5
        return Judgement(relation, certainty, _reason(old, new, signs, difference), explicit)
    # A few words turn up in a much longer text by chance.
    if 5 * min(len(old.sequence), len(new.sequence)) < max(len(old.sequence), len(new.sequence)):
        return None
    return relation and Judgement(relation, certainty, "they say the same in other words", explicit=False)


def judge(old: Statement, new: Statement, cosine: Cosine = lambda: None, fitted: Fitted = FITTED) -> Judgement | None:
    """None if they can stand side by side."""
    if whole := _judge_whole(old, new, cosine, fitted):
        return whole
    if not (new.announces_change or new.says_now) or not (old.opening or new.opening):
        return None
    # A change of mind is mostly told in a first sentence, and its reasons after that.
    openings = [read_statement(each.opening) if each.opening else each for each in (old, new)]
    first = _judge_whole(openings[0], openings[1], lambda: None, fitted)
    return first if first and first.explicit and (openings[1].announces_change or openings[1].says_now) else None
