"""The part of a long lesson to quote."""

from collections.abc import Mapping

from echokeep.search.triggers.lesson import Lesson

# Characters. Three quotes with their sources fit in one reminder.
QUOTE = 520
_GAP = " … "


def quote(content: str, lesson: Lesson, weights: Mapping[str, float], cited: int | None = None) -> str:
    """Whole sentences in their order: the one that fits the moment best, the lesson's point, and what follows them.

    `weights` has the moment's terms, and `cited` is the sentence that names the moment's command, code or file.
    """
    statements = lesson.statements
    if len(content) <= QUOTE or not statements:
        return _cut(content)
    fits = [
        sum(weights.get(term, 0) for term in statement.terms) * (1 + statement.directs / 2) for statement in statements
    ]
    by_fit = sorted(range(len(statements)), key=lambda number: -fits[number])
    best = by_fit[0] if cited is None else cited
    orders = next((number for number, statement in enumerate(statements) if statement.directs), 0)
    also = [number for number in by_fit[:3] if fits[number] > fits[best] / 2]
    chosen = [best]
    for number in dict.fromkeys([0, *also, best + 1, orders, best - 1, best + 2, 1, 2, best + 3]):
        wanted = sorted({*chosen, number})
        if 0 <= number < len(statements) and len(_joined(content, lesson, wanted)) <= QUOTE:
            chosen = wanted
    return _cut(_joined(content, lesson, chosen))


def _joined(content: str, lesson: Lesson, numbers: list[int]) -> str:
    runs: list[tuple[int, int]] = []
    for number in numbers:
        start = runs.pop()[0] if number - 1 in numbers else lesson.statements[number].start
        runs.append((start, lesson.statements[number].end))
    before = "… " if numbers[0] else ""
    after = " …" if numbers[-1] < len(lesson.statements) - 1 else ""
    return before + _GAP.join(content[start:end].strip() for start, end in runs) + after


def _cut(text: str) -> str:
    return text if len(text) <= QUOTE else f"{text[: QUOTE - 2].rsplit(maxsplit=1)[0]} …"
