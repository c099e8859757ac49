"""Telling a note on what was done from a lesson."""

import re

# "Fixed the job that always failed" has a rule's word, and reports all the same.
_REPORT = re.compile(
    r"\W*(?:(?:I|We|Today) )?(?!\w*eed\b|[Dd]ecided|[Aa]greed|[Ee]mbed)(?:[A-Za-z]{2,}ed|[Rr]an|[Ww]rote) "
)
_DEMAND = re.compile(r"\b(?:must|should)\b|(?:^|[.;:!\n])\W*(?:never|always|do not|don['’]t|avoid)\b", re.IGNORECASE)


def only_reports(text: str) -> bool:
    return bool(_REPORT.match(text) and not _DEMAND.search(text))
