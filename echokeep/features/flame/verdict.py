"""The verdict that a report earns, whatever its seal says."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from echokeep.api.flame import Leftover, Verdict
from echokeep.features.flame.evidence import Statement
from echokeep.features.flame.review import ROWS, Review

MIN_CONFIDENCE = 60
_QUOTED_CHARACTERS = 100


class Flaw(NamedTuple):
    verdict: Literal["fail", "partial"]
    reason: str


def _quote(text: str) -> str:
    return f'"{text}"' if len(text) <= _QUOTED_CHARACTERS else f'"{text[:_QUOTED_CHARACTERS]}…"'


def _log_flaws(review: Review, *, elegance: bool) -> Iterator[Flaw]:
    if not review.rows:
        yield Flaw("fail", "there is no table of checks under `## Self-Review Log (Inner Flame)`")
        return
    for part, wanted in ROWS.items():
        if part == "elegance" and not elegance:
            continue
        rows = review.part(part)
        answered = [row for row in rows if (row.described if part == "adversarial" else row.answer)]
        if len(answered) < max(wanted, len(rows)):
            reason = f"{len(answered)} of {max(wanted, len(rows))} {part.capitalize()} rows are answered"
            yield Flaw("fail" if part == "grounding" and not answered else "partial", reason)
        for row in rows:
            if row.answer == "NO" and part != "adversarial":
                yield Flaw("fail" if part == "grounding" else "partial", f"the log answers NO to {_quote(row.check)}")
    if review.confidence is None:
        yield Flaw("partial", "the log gives no post-review confidence from 0 to 100")
    elif review.confidence < MIN_CONFIDENCE:
        yield Flaw("fail", f"post-review confidence is {review.confidence:g}, under {MIN_CONFIDENCE}")
    if revised := max(review.revisions.values(), default=0):
        yield Flaw("partial", f"{revised} item(s) were revised or deleted")


def _evidence_flaws(said: list[Statement]) -> Iterator[Flaw]:
    for statement in said:
        invented = [reference for reference in statement.references if reference.problem]
        if statement.passage.section != "criteria":
            yield from (Flaw("fail", f"{reference.text} is cited, but {reference.problem}") for reference in invented)
        if statement.backed or invented or not statement.is_claim:
            continue
        if statement.says_checks_pass:
            yield Flaw("fail", f"{_quote(statement.text)} needs the command and its exit code, which must be 0")
        else:
            hedged = " is hedged, and" if statement.hedges else ""
            reason = f"{_quote(statement.text)}{hedged} has no file:line, and no command with its exit code"
            yield Flaw("fail" if statement.says_done else "partial", reason)
    if not any(statement.backed for statement in said):
        yield Flaw("fail", "nothing in the report has evidence")
    elif not any(statement.is_claim for statement in said):
        yield Flaw("partial", "there is no claim under a `## Summary` heading")


def derive(
    review: Review, said: list[Statement], leftovers: list[Leftover], *, elegance: bool
) -> tuple[Verdict, list[Flaw]]:
    """The verdict and its reasons, worst first. A seal can lower the verdict, and never raises it."""
    flaws = [*_log_flaws(review, elegance=elegance), *_evidence_flaws(said)]
    flaws += [Flaw("partial", f"{left.text} is left at {left.path}:{left.line}") for left in leftovers]
    if review.claimed == "fail" or review.claimed == "partial":
        flaws.append(Flaw(review.claimed, f"the seal says {review.claimed}"))
    flaws = sorted(dict.fromkeys(flaws), key=lambda flaw: flaw.verdict != "fail")
    return flaws[0].verdict if flaws else "pass (elegant)" if elegance else "pass", flaws
