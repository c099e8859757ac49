"""Code fences, as the readers of reports see them."""

import re

FENCE = re.compile(r"\s*+(`{3,}+(?!.*`)|~{3,}+)")


def closed_fences(lines: list[str]) -> dict[int, int]:
    """The closing line of each opening one. A fence that is left open is plain text, so it swallows nothing."""
    closed: dict[int, int] = {}
    start, marks = 0, ""
    for index, line in enumerate(lines):
        if not (match := FENCE.match(line)):
            continue
        if not marks:
            start, marks = index, match[1]
        elif match[1].startswith(marks) and not line[match.end() :].strip():
            closed[start], marks = index, ""
    return closed
