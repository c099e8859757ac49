"""Telling whoever saves a text what was changed in it, without repeating what was hidden."""

from collections.abc import Iterator

from echokeep.api.saving import Alteration
from echokeep.base.files import line_numbers, unix_newlines
from echokeep.model.entries import Draft
from echokeep.model.private import closed_blocks, first_opening, strip_private
from echokeep.model.propose import FIELD_BYTES, TEXT_FIELDS
from echokeep.model.redaction import REDACTED, redact, secret_spans

_SHOWN_CHARACTERS = 40


def alterations(given: Draft, saved: Draft) -> list[Alteration]:
    fields = [(name, getattr(given, name)) for name in TEXT_FIELDS] + [("tags", tag) for tag in given.tags]
    found = [
        change
        for name, text in fields
        if text
        for change in sorted(_of_field(name, unix_newlines(text)), key=lambda c: c.line)
    ]
    meant = redact(strip_private(unix_newlines(given.content))).strip().split("\n")
    for number, (line, written) in enumerate(zip(meant, saved.content.split("\n"), strict=False), 1):
        if written.count("&lt;") > line.count("&lt;"):
            found.append(Alteration("content", number, "escaped", "a stray private tag now starts with `&lt;`"))
    return found


def _of_field(name: str, text: str) -> Iterator[Alteration]:
    # The blocks' lines stay, so that each change is reported with the line that it has in the given text.
    public, position = "", 0
    for start, end in closed_blocks(text):
        public += text[position:start]
        yield Alteration(name, public.count("\n") + 1, "private", "a private block was left out")
        public, position = public + "\n" * text.count("\n", start, end), end
    public += text[position:]
    if (opening := first_opening(public)) is not None:
        public = public[:opening]
        what = "a private tag is never closed, so all after it was left out"
        yield Alteration(name, public.count("\n") + 1, "private", what)
    shown_from = 0
    for start, end in secret_spans(public):
        lead = public[max(shown_from, start - _SHOWN_CHARACTERS) : start].rpartition("\n")[2].lstrip()
        what = f"{end - start} characters became {REDACTED}" + (f" after: {lead}" if lead else "")
        yield Alteration(name, line_numbers(public, [start])[0], "secret", what)
        shown_from = end
    if name != "content" and len(redact(public).encode(errors="replace")) > FIELD_BYTES:
        yield Alteration(name, 1, "shortened", f"only the first {FIELD_BYTES:,} bytes were kept")
