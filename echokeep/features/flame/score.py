"""The completeness score."""

from fractions import Fraction
from typing import NamedTuple

from echokeep.api.flame import Leftover, Role, Score
from echokeep.features.flame import evidence
from echokeep.features.flame import placeholders as leftovers
from echokeep.features.flame.checkout import Checkout
from echokeep.features.flame.criteria import Answered, Criterion, listed, standings
from echokeep.features.flame.evidence import Statement
from echokeep.features.flame.passages import Passage
from echokeep.features.flame.protocol import CHANGING_ROLES, ELEGANCE_FILES, ELEGANCE_LINES
from echokeep.features.flame.review import read_review
from echokeep.features.flame.settings import FlameSettings
from echokeep.features.flame.verdict import derive

_WEIGHTS = {"criteria": 40, "inner_flame": 25, "sections": 20, "evidence": 15}
_WORTH = {"partial": Fraction(1, 2), "fail": Fraction(0)}


class Size(NamedTuple):
    """How much a task changed. None is for what the caller does not know."""

    files: int | None = None
    lines: int | None = None


def overall(parts: dict[str, Fraction]) -> Fraction:
    """Exact, so that a score on the threshold is not under it. The weights of the parts given scale up to 1."""
    weighted = sum((_WEIGHTS[name] * value for name, value in parts.items()), Fraction())
    return weighted / sum(map(_WEIGHTS.__getitem__, parts))


def _work(said: list[Statement], checkout: Checkout, given: Size) -> tuple[bool, list[Leftover]]:
    """Whether the change is large, and what was left in it."""
    cited = [(r.file, r.line) for s in said if s.is_claim for r in s.references if r.file and not r.problem]
    added = checkout.changes([*(name for s in said for name in evidence.names(s.text)), *(file for file, _ in cited)])
    lines = sum(map(len, added.values()))
    if not added:
        # Git knows of no change, so the summary's citations stand in for it.
        contents = {file: checkout.lines(file) for file in dict(cited)}
        for file, line in cited:
            added.setdefault(file, {})[line] = contents[file].get(line, "")
    files = len(added) if given.files is None else given.files
    lines = lines if given.lines is None else given.lines
    return files >= ELEGANCE_FILES or lines >= ELEGANCE_LINES, list(leftovers.in_code(added))


def score(
    report: list[Passage],
    criteria: list[Criterion],
    checkout: Checkout,
    settings: FlameSettings,
    *,
    role: Role,
    size: Size,
) -> Score:
    said = list(evidence.statements(report, checkout))
    review = read_review(report)
    large, left = _work(said, checkout, size) if role in CHANGING_ROLES else (False, [])
    left = [*leftovers.in_report(report), *left]
    elegance = settings.elegance and large
    verdict, flaws = derive(review, said, left, elegance=elegance)

    standing: dict[Answered, list[str]] = {"met": [], "partial": [], "missing": []}
    for criterion, how in standings(criteria, said, own=criteria == listed(report)):
        standing[how].append(str(criterion))
    claims = [statement for statement in said if statement.is_claim]
    backed = sum(claim.backed for claim in claims)
    has_summary = any(passage.section == "summary" and passage.shape != "field" for passage in report)
    sections = {"summary": has_summary, "log": bool(review.rows), "seal": bool(review.claimed)}

    parts = {"criteria": Fraction(len(standing["met"]), len(criteria))} if criteria else {}
    parts["inner_flame"] = _WORTH.get(verdict, Fraction(1))
    parts["sections"] = Fraction(sum(sections.values()), len(sections))
    parts["evidence"] = Fraction(backed, len(claims) or 1)
    total = overall(parts)
    enough = total >= Fraction(str(settings.threshold))

    result = Score(
        ok=enough and verdict != "fail",
        score=round(float(total), 4),
        met=standing["met"],
        partial=standing["partial"],
        missing=standing["missing"],
        verdict=verdict,
        claimed=review.claimed,
        parts={name: round(float(value), 4) for name, value in parts.items()},
        elegance_required=elegance,
        reasons=[f"{flaw.verdict}: {flaw.reason}" for flaw in flaws],
        leftovers=left,
    )
    absent = ", ".join(name for name, present in sections.items() if not present)
    facts = {
        "criteria": f"Criteria Match: {len(result.met)}/{len(criteria)} criteria met",
        "inner_flame": f"Inner Flame: {verdict}"
        + (f" (the seal says {review.claimed})" if review.claimed not in (None, verdict) else ""),
        "sections": f"Output Completeness: {f'no {absent}' if absent else 'summary, log and seal'}",
        "evidence": f"Evidence Quality: {backed}/{len(claims)} claims with evidence",
    }
    result.text = _text(result, facts, f"{'meets' if enough else 'below'} the threshold of {settings.threshold:g}")
    return result


def _text(result: Score, facts: dict[str, str], against_threshold: str) -> str:
    lines = ["## Completeness Score"] + ["- Criteria Match: no criteria given"] * ("criteria" not in result.parts)
    lines += [f"- {facts[name]} = {value:.2f}" for name, value in result.parts.items()]
    blocked = "; a fail blocks at any score" if result.verdict == "fail" else ""
    lines.append(f"- **Overall**: {result.score:g} ({against_threshold}{blocked})")
    remarks = [
        *result.reasons,
        *(f"criterion without a full, backed answer: {criterion}" for criterion in result.partial),
        *(f"criterion not addressed: {criterion}" for criterion in result.missing),
    ]
    return "\n".join([*lines, "", "### Reasons", *(f"- {remark}" for remark in remarks)] if remarks else lines)
