"""What an agent says of its own work: the self-review log and the seal."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from echokeep.api.flame import Verdict
from echokeep.features.flame.passages import Passage

# Each part of the log, with the number of its rows.
ROWS = {"grounding": 3, "completeness": 2, "adversarial": 3, "elegance": 3}
_ANSWERS = {"yes": "YES", "y": "YES", "pass": "YES", "✅": "YES", "✓": "YES", "✔": "YES"} | {
    "no": "NO", "n": "NO", "fail": "NO", "failed": "NO", "❌": "NO", "✗": "NO", "✘": "NO",
}  # fmt: skip
_ANSWER = re.compile(r"([a-z]++)(?! ?/)|([✅✓✔❌✗✘])")
_PART = re.compile(rf"(?:self[-–— ])?({'|'.join(ROWS)})\b")
_SEAL = re.compile(
    r"(?:^|[,;.|>:] ?)inner[-–— _]?flame ?: ?[\"']?"
    r"(pass(?:ed)? ?\(elegant\)|pass|partial|fail)(?:ed)?+(?! ?(?:\(elegant\))?[|/] ?(?:pass|partial|fail)|\w)"
)
_CONFIDENCE = re.compile(r"post[-–— ]?review confidence ?: ?(\d{1,3}(?:[.,]\d{1,4})?)(?: ?/ ?([1-9]\d{0,2})| ?(%))?")
_REVISED = re.compile(r"(?:^|[,;.|>] ?)(findings )?revised ?: ?(\d{1,6})(?: ?\(([^()]{0,200})\))?")
_CHANGED = re.compile(r"(?:revised|deleted) ?: ?(\d{1,6})")
_EMPTY = re.compile(r"\W*|\[[^\]]*\]|<[^>]*>|n/a|tbd|todo")
_VERDICTS: dict[str, Verdict] = {"pass": "pass", "partial": "partial", "fail": "fail"}


class Row(NamedTuple):
    part: str
    check: str
    answer: str | None  # YES or NO
    described: bool


@dataclass
class Review:
    rows: dict[str, Row] = field(default_factory=dict)
    confidence: float | None = None
    claimed: Verdict | None = None
    # The log and the seal each give a count.
    revisions: dict[str, int] = field(default_factory=dict)

    def part(self, name: str) -> list[Row]:
        return [row for row in self.rows.values() if row.part == name]


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[*`]|\b_+|(?<!_)_++\b", "", text).lower().split())


def _row(text: str) -> Row | None:
    check, *cells = (cell.strip() for cell in _plain(text).strip("|").split("|"))
    part = _PART.match(check)
    if not part or not cells:
        return None
    answer = _ANSWER.match(cells[0])
    described = any(not _EMPTY.fullmatch(cell) and cell not in ("yes", "no") for cell in cells)
    return Row(part[1], check, _ANSWERS.get(answer[1] or answer[2]) if answer else None, described)


def _percent(number: str, out_of: str | None, sign: str | None) -> float | None:
    value = float(number.replace(",", "."))
    scale = int(out_of) if out_of else 1 if value <= 1 and not number.isdigit() and not sign else 100
    return round(100 * value / scale, 4) if value <= scale else None


def read_review(report: list[Passage]) -> Review:
    """Where a report holds several attempts, the last word on each point counts."""
    review = Review()
    for passage in report:
        for line in passage.lines:
            if passage.section == "log" and passage.shape != "code" and (row := _row(line)):
                review.rows[row.check] = row
                continue
            plain = _plain(line)
            if seal := _SEAL.search(plain):
                review.claimed = _VERDICTS.get(seal[1], "pass (elegant)")
            if confidence := _CONFIDENCE.search(plain):
                review.confidence = _percent(*confidence.groups())
            if revised := _REVISED.search(plain):
                # The total includes findings that were merely confirmed.
                counts = _CHANGED.findall(revised[3] or "") or [revised[2]]
                review.revisions["log" if revised[1] else "seal"] = sum(map(int, counts))
    return review
