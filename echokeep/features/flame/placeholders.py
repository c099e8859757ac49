"""TODO marks and placeholder text that were left in a report or in the lines that its task added."""

import re
from collections.abc import Iterator

from echokeep.api.flame import Leftover
from echokeep.features.flame.passages import Passage

_MARK = re.compile(r"\b(?:TODO|FIXME|HACK|TBD|XXX|PLACEHOLDER|(?i:lorem ipsum))\b")
_TEMPLATE = re.compile(
    r"\btodo:|[\[<{](?:placeholder|actions|description|reason|count|(?:insert|fill in) [^\]>}]{0,60})[\]>}](?!\()"
    r"|\{N\}|\bYES/NO\b",
    re.IGNORECASE,
)
# "No TODO or FIXME is left" speaks about marks, and so does a quoted one.
_MENTION = re.compile(
    r"`[^`]*`|\"[^\"]*\"|\b(?:no|zero|without|removed?|resolved?|replaced?|(?:grep|search|check|look)\w* for|grep)\b"
    r"[^.|;:]{0,60}",
    re.IGNORECASE,
)


def in_report(report: list[Passage]) -> Iterator[Leftover]:
    for passage in report:
        if passage.section in ("brief", "criteria") or passage.shape == "code":
            continue
        for number, line in enumerate(passage.lines, passage.line):
            # The first cell of a log row is the question, which names the marks.
            said = line.strip("|").partition("|")[2] if passage.section == "log" and passage.shape == "row" else line
            said = _MENTION.sub(" ", said)
            if match := _MARK.search(said) or _TEMPLATE.search(said):
                yield Leftover(passage.file, number, match[0])


def in_code(files: dict[str, dict[int, str]]) -> Iterator[Leftover]:
    for file, lines in files.items():
        for number, line in lines.items():
            if match := _MARK.search(line):
                yield Leftover(file, number, match[0])
