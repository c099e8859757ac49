"""An echo file's bytes become proposals. After an append only the tail is parsed. It needs no store."""

import re
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from echokeep.base.files import line_numbers, unix_newlines
from echokeep.model import leaks
from echokeep.model.entries import Draft, Former, Proposal
from echokeep.model.propose import propose
from echokeep.model.redaction import secret_spans
from echokeep.sources.echoes.reader import Problem, Reading, read_echoes

_COLOURED_HEADER = re.compile(r"^(?:\x1b\[[\d;]*+m)++(?:## |### \[)", re.MULTILINE)
_UNDECODABLE = re.compile("[\udc80-\udcff]")


class Bookmark(NamedTuple):
    """Where to go on from, if the file still starts with the bytes that were read."""

    size: int
    sha256: str
    offset: int
    line: int
    problems: list[Problem]


class Terms(NamedTuple):
    """All that the result depends on besides the bytes."""

    role: str
    doc_pack: bool
    entry_bytes: int


class Parsed(NamedTuple):
    proposals: list[Proposal]
    private: list[str]
    from_line: int
    bookmark: Bookmark


def parse(data: bytes, terms: Terms, last: Bookmark | None) -> Parsed:
    view = memoryview(data)
    digest = sha256(view[: last.size if last else 0])
    appended = last and digest.hexdigest() == last.sha256
    digest.update(view[last.size if last else 0 :])
    offset, first_line = (last.offset, last.line) if last and appended else (0, 1)

    # One bad byte must not hold back a whole file: it is indexed as U+FFFD, and its line is reported.
    text = unix_newlines(str(view[offset:], "utf-8-sig", "replace"))
    reading = read_echoes(text, role=terms.role, first_line=first_line)
    if terms.doc_pack:
        for draft in (*reading.drafts, *reading.formerly.values()):
            _as_doc_pack(draft)
    proposals = [propose(draft, entry_bytes=terms.entry_bytes) for draft in reading.drafts]
    if reading.formerly:
        proposals = [_with_former(each, reading.formerly.get(each.draft.line), terms) for each in proposals]

    problems = [Problem(*old) for old in last.problems if old[0] < first_line] if last else []
    problems += [*reading.problems, *_proposal_problems(text, first_line, reading, proposals)]
    if "\ufffd" in text:
        raw = unix_newlines(str(view[offset:], "utf-8-sig", "surrogateescape"))
        lines = line_numbers(raw, (match.start() for match in _UNDECODABLE.finditer(raw)), first_line)
        problems += [Problem(line, "FILE_NOT_UTF8", "a byte that is not UTF-8 is indexed as �") for line in lines]
    if "\x1b" in text:
        lines = line_numbers(text, (match.start() for match in _COLOURED_HEADER.finditer(text)), first_line)
        problems += [Problem(line, "ENTRY_UNCLEAR", "colour codes before `##` hide this header") for line in lines]

    resume = _resume_point(data, offset, first_line, reading.resume_line)
    bookmark = Bookmark(len(data), digest.hexdigest(), *resume, sorted(problems))
    return Parsed(proposals, reading.private, first_line, bookmark)


def _with_former(proposal: Proposal, former: Draft | None, terms: Terms) -> Proposal:
    if not former:
        return proposal
    was = propose(former, entry_bytes=terms.entry_bytes)
    return proposal._replace(formerly=(*was.formerly, Former(was.text, was.identity, was.digest), *proposal.formerly))


def _as_doc_pack(draft: Draft) -> None:
    draft.tier, draft.origin = "etched", "system"
    if not draft.source.startswith("doc-pack:"):
        draft.source = f"doc-pack:{draft.role} {draft.source}".strip()


def _proposal_problems(text: str, first_line: int, reading: Reading, proposals: list[Proposal]) -> Iterator[Problem]:
    tagged = [proposal.draft for proposal in proposals if proposal.draft.tags]
    for draft in tagged:
        if "truncated" in draft.tags:
            yield Problem(draft.line, "ENTRY_TRUNCATED", "the entry is too long, and only its start is indexed")
    # `propose` has looked at every entry; the whole text is searched only when there is cause.
    preamble = text.split("\n", reading.header_lines[0] - first_line)[:-1] if reading.header_lines else [text]
    if any("redacted:secret" in draft.tags for draft in tagged) or secret_spans("\n".join(preamble + reading.private)):
        for line in leaks.secret_lines(text, first_line):
            yield Problem(line, "SECRET_IN_FILE", leaks.MESSAGE)


def _resume_point(data: bytes, offset: int, first_line: int, line: int) -> tuple[int, int]:
    """The byte at which `line` starts, and that line."""
    if b"\r" in data and data.count(b"\r", offset) != data.count(b"\r\n", offset):
        return offset, first_line  # a lone CR ends a line for the reader, but not in this count
    position = len(data)
    for _ in range(first_line + data.count(b"\n", offset) - line + 1):
        position = data.rfind(b"\n", 0, position)
    return position + 1, line
