"""What can be measured about two statements. Each sign lies between 0 and 1."""

import re
from collections.abc import Set
from difflib import SequenceMatcher
from itertools import pairwise, product
from typing import NamedTuple

from echokeep.model.comparing.statement import Clause, Statement
from echokeep.model.comparing.vocabulary import ALTERNATIVES, NARROWING, OPPOSITES, SPELLINGS, SUBJECTS

# Aligning takes quadratic time. Longer texts are compared by their sets of words alone.
_ALIGNED_WORDS = 250
_CLAUSES = 30
_BRIEF_WORDS = 12


class Signs(NamedTuple):
    cosine: float  # of their embeddings; the caller fills it in
    overlap: float  # of their words
    contained: float  # the share of the shorter one's words that the other has
    much_shared: float  # a long match is less likely to be chance
    same_values: float
    same_order: float  # overlap of their pairs of adjacent words
    own_words: float  # each has plain words that the other lacks
    same_label: float
    other_label: float
    other_subject: float  # frontend and backend, staging and production
    other_opening: float  # the same sentence about another thing
    one_word: float  # a short sentence with one plain word replaced
    two_swaps: float  # they differ in two places, as two rows of a table do
    reworded: float  # a near copy in which words were replaced, and not just added or cut
    value_swapped: float  # each has code, a path or a number that the other lacks
    other_values: float  # the same, in texts that are no near copies
    value_in_place: float  # a near copy that has something else where the older had a value
    value_dropped: float
    only_values: float  # nothing else differs
    command_changed: float
    number_swapped: float
    name_swapped: float
    alternative: float  # npm and pnpm, tabs and spaces
    opposed: float  # one turns down what the other asks for; less in long texts, where that is often chance
    both_refuse: float
    roles_swapped: float  # the same words, with two values exchanged
    narrowed: float
    change: float  # the newer says that something changed
    change_of_choice: float  # and names another choice for the same thing


class Difference(NamedTuple):
    """The stems behind the signs, from which a reason is worded."""

    old: Set[str]
    new: Set[str]
    opposed: Set[str]
    older_refuses: bool


def _overlap(a: Set[object], b: Set[object]) -> float:
    return 2 * len(a & b) / (len(a) + len(b)) if a or b else 0


def _rivals(old: Set[str], new: Set[str], families: list[frozenset[str]]) -> tuple[set[str], set[str]]:
    """The words of each that belong to a family of which the other has only other words."""
    split = [family for family in families if family & old and family & new and not family & old & new]
    return {word for family in split for word in family & old}, {word for family in split for word in family & new}


def other_subjects(a: Statement, b: Statement) -> bool:
    """Whether they are about two things that are often told apart, such as staging and production."""
    return any(_rivals(a.words, b.words, SUBJECTS))


def _swaps(old: Statement, new: Statement) -> list[tuple[set[str], set[str]]]:
    """The places in which each has words of its own."""
    if max(len(old.sequence), len(new.sequence)) > _ALIGNED_WORDS:
        return []
    only_old, only_new = old.words - new.words, new.words - old.words
    steps = SequenceMatcher(None, old.sequence, new.sequence, autojunk=False).get_opcodes()
    places = [({*old.sequence[a:b]} & only_old, {*new.sequence[c:d]} & only_new) for _, a, b, c, d in steps]
    return [place for place in places if all(place)]


def _command_changed(old: Statement, new: Statement) -> bool:
    gone, come = set(old.code) - set(new.code), set(new.code) - set(old.code)
    if len(gone) * len(come) > _ALIGNED_WORDS:
        return False
    return any(set(a) != set(b) and _overlap(set(a), set(b)) >= 0.5 for a in gone for b in come)


def _opposed(old: Statement, new: Statement) -> tuple[Set[str], float]:
    """The words on which they take opposite sides, and how nearly a refusal in one is a demand in the other."""
    best: tuple[Set[str], float] = (set(), 0)
    for against, other in ((new, old), (old, new)):
        kept = frozenset().union(*against.demands)
        for refusal, demand in product(against.refusals[:_CLAUSES], other.demands[:_CLAUSES]):
            clash = (refusal & demand) - other.refused - kept
            # What both ask for ("tests use ...") is their subject, and counts neither way.
            share = _overlap(refusal - kept, demand - kept)
            if clash and share > best[1] and all(_overlap(refusal, also) < 0.5 for also in other.refusals):
                best = (clash, share)
    return best


def _disagree(a: Clause, b: Clause) -> bool | None:
    """Whether one is the other turned round. None unless they have nearly the same words, in the same order."""
    # A first word of its own may be what turns a clause round: "Skip ...", "Refrain from ...".
    if a.words[0] != b.words[0]:
        return None
    shared = {*a.words} & {*b.words}
    if _overlap({*a.words}, {*b.words}) < 0.8 or {"before", "after"} & ({*a.words} ^ {*b.words}):
        return None
    if [word for word in a.words if word in shared] != [word for word in b.words if word in shared]:
        return None
    return sum(word in shared for word in a.negated + b.negated) % 2 == 1


def _negated(old: Statement, new: Statement) -> tuple[Clause, Clause] | None:
    """A clause that both have, but for a "not". This holds in a long text too, and under a condition."""
    pairs = [(a, b, _disagree(a, b)) for a, b in product(old.clauses[:_CLAUSES], new.clauses[:_CLAUSES])]
    agreed = {clause for a, b, disagree in pairs if disagree is False for clause in (a, b)}
    return next(((a, b) for a, b, disagree in pairs if disagree and not {a, b} & agreed), None)


def _parts(words: Set[str]) -> set[str]:
    """Paths and identifiers in pieces, so that a moved file is still much the same."""
    return {part for word in words for part in re.split(r"[\W_]+", word) if part}


def _opens_with(statement: Statement) -> str:
    return next((word for word in statement.sequence if word in statement.words), "")


def measure(old: Statement, new: Statement) -> tuple[Signs, Difference]:
    shared, values = old.words & new.words, old.values | new.values
    only_old, only_new = old.words - new.words, new.words - old.words
    gone, come = only_old & values, only_new & values
    if command_changed := _command_changed(old, new):
        # The word that a command gained may stand in the prose of both.
        gone, come = gone or old.values - new.values, come or new.values - old.values
    order = _overlap(set(pairwise(old.sequence)), set(pairwise(new.sequence)))
    overlap = _overlap(_parts(old.words), _parts(new.words))
    swaps = _swaps(old, new)
    in_place = [(a & values, b & values) for a, b in swaps if a & values and b & values]
    families = ALTERNATIVES + OPPOSITES if order > 0.4 else ALTERNATIVES
    choices = _rivals(old.words - old.refused, new.words - new.refused, families)
    names = (only_old & old.names) - old.refused, (only_new & new.names) - new.refused
    numbers = [{word for word in side if word[0].isdigit()} for side in (gone, come)]
    plain = only_old - values - choices[0] - names[0], only_new - values - choices[1] - names[1]
    fewer, more = sorted(map(len, plain))
    opposed, opposition = _opposed(old, new)
    older_refuses = bool(opposed & old.refused)
    opposition *= opposition >= 0.5
    if negated := _negated(old, new):
        opposed, opposition = opposed or {*negated[0].words} & {*negated[1].words}, 1
        older_refuses = older_refuses or len(negated[0].negated) > len(negated[1].negated)
    labels = _overlap(old.label, new.label) if old.label and new.label else None
    exchanged = old.words == new.words and len(old.sequence) == len(new.sequence)
    moved = {a for a, b in zip(old.sequence, new.sequence, strict=True) if a != b} if exchanged else set()
    change = new.announces_change and not (old.announces_change and order > 0.5)
    says_now = new.says_now and not old.says_now
    replaces = bool(only_old - new.refused or opposed) and len(shared) >= len(old.words) / 3
    picks = [bool(own & (values | side.names | SPELLINGS.keys())) for own, side in ((only_old, old), (only_new, new))]
    # Maven is not replaced by 21, nor Airflow by Parquet.
    tools = bool(only_old & SPELLINGS.keys()), bool(only_new & SPELLINGS.keys())
    other_kinds = all(tools) or (tools[0] and numbers[1] and not numbers[0] and not names[1])
    same_topic = len(shared) >= len(old.words) / 4 and not other_kinds
    another = all(choices) or opposition >= 0.5 or (same_topic and all(picks) and (change or fewer < 2))
    shorter = min(len(old.words), len(new.words))
    # A long text holds some rival tool or word of change by chance.
    brevity = min(1, _BRIEF_WORDS / max(len(old.words), len(new.words))) ** 3
    signs = Signs(
        cosine=0,
        overlap=overlap,
        contained=len(shared) / (shorter + 1),
        much_shared=min(len(shared), 16) / 16 * min(1, 2 * _overlap(old.words, new.words)),
        same_values=min(len(shared & values), 4) / 4,
        same_order=order,
        own_words=fewer / (fewer + len(shared) / 2 + 1),
        same_label=labels == 1,
        other_label=labels is not None and labels < 0.6,
        other_subject=other_subjects(old, new),
        other_opening=order > 0.3 and _opens_with(old) in plain[0] and _opens_with(new) in plain[1],
        one_word=fewer == more == len(swaps) == 1 and order > 0.4 and len(shared) < 5 and not change,
        two_swaps=len(swaps) > 1 and order > 0.15 and any(a - values and b - values for a, b in swaps),
        reworded=order * min(len(swaps), 2) / 2,
        value_swapped=bool(gone and come),
        other_values=bool(gone - choices[0] and come - choices[1]) * min(1, 3 * (1 - overlap) ** 1.5),
        value_in_place=order * any(a & (values | old.names) for a, _ in swaps),
        value_dropped=order * (bool(gone) and len(only_old - gone) < 6 and not come),
        only_values=bool(gone or come) and more < 2,
        command_changed=command_changed,
        number_swapped=all(numbers),
        name_swapped=all(names),
        alternative=all(choices) * max(brevity, order),
        opposed=1 if negated else opposition * min(1, 6 / shorter) ** 2 * brevity**0.3,
        both_refuse=_overlap(old.refused, new.refused),
        roles_swapped=len(moved) == 2 and moved <= values,
        narrowed=order * bool(NARROWING & ({*old.sequence} ^ {*new.sequence})),
        change=brevity * ((change or says_now) and replaces),
        change_of_choice=brevity * ((change or says_now) and another),
    )
    telling = (choices, *in_place, numbers, (gone, come), names, *swaps)
    before, after = next((pair for pair in telling if all(pair)), (gone or only_old, come or only_new))
    return signs, Difference(before, after, opposed, older_refuses)
