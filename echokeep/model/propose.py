"""The one way in: strip private blocks, redact secrets in every field, and only then bound the length."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from typing import Any

from echokeep.model.entries import Draft, Former, Proposal
from echokeep.model.private import strip_private
from echokeep.model.redaction import redact, secret_spans
from echokeep.model.secrets import first_rules

TEXT_FIELDS = ("title", "content", "role", "source", "category", "domain", "evidence", "supersedes", "author")
# The most that any field but the body may hold.
FIELD_BYTES = 4096


def clean(text: str, *, limit: int = FIELD_BYTES) -> str:
    """The same way in, for a text that is not an entry: a reason, a plan step, a log field."""
    return _bound(redact(strip_private(_storable(text))), limit)


def _storable(text: str) -> str:
    """Without the NULs and lone surrogates that JSON can carry and a text file cannot."""
    return text.encode(errors="replace").decode().replace("\0", "")


def _bound(text: str, limit: int) -> str:
    return text if len(text) * 4 <= limit else text.encode()[:limit].decode(errors="ignore")


def _cleaned(
    draft: Draft, entry_bytes: int, strip: Callable[[str], str] = strip_private, hide: Callable[[str], str] = redact
) -> Draft:
    marks: dict[str, None] = {}

    def through(text: str, limit: int = FIELD_BYTES) -> str:
        text = _storable(text)
        public = strip(text)
        # Redact first: truncating could cut a secret in half.
        safe = hide(public)
        bounded = _bound(safe, limit)
        if safe != text:
            marks["redacted"] = None
        if safe != public:
            marks["redacted:secret"] = None
        if bounded != safe:
            marks["truncated"] = None
        return bounded if public == text else bounded.strip()

    changes: dict[str, Any] = {
        name: through(value, entry_bytes if name == "content" else FIELD_BYTES)
        for name in TEXT_FIELDS
        if (value := getattr(draft, name))
    }
    tags = [" ".join(through(tag).split()) for tag in draft.tags]
    return replace(draft, **changes, tags=tuple(dict.fromkeys([*filter(None, tags), *marks])))


def propose(draft: Draft, *, entry_bytes: int) -> Proposal:
    fields = "\n".join(
        (draft.title, draft.role, draft.source, draft.category, draft.domain or "", draft.evidence,
         draft.supersedes or "", draft.author or "", *draft.tags)
    )  # fmt: skip
    whole = f"{draft.content}\n{fields}"
    # Most entries need nothing done; one look at all their fields together shows it.
    if (
        len(fields) * 4 > FIELD_BYTES
        or len(draft.content) * 4 > entry_bytes
        or ("<" in whole and "private" in whole.lower())
        or "\0" in whole
        or not (whole.isascii() or _storable(whole) == whole)
        or secret_spans(whole)
    ):
        proposal = _with_keys(_cleaned(draft, entry_bytes))
    elif first_rules.may_alter(whole) and first_rules.secret_spans(whole):
        proposal = _with_keys(draft)
    else:
        return _with_keys(draft)
    return proposal._replace(formerly=_formerly(draft, proposal, entry_bytes))


def _formerly(draft: Draft, now: Proposal, entry_bytes: int) -> tuple[Former, ...]:
    """As the first release stored it, and as that is once an upgrade has redacted it again."""
    first = _cleaned(draft, entry_bytes, first_rules.strip_private, first_rules.redact)
    if first == now.draft:
        return ()
    versions = (_with_keys(first), _with_keys(_cleaned(first, entry_bytes)))
    return tuple(dict.fromkeys(Former(v.text, v.identity, v.digest) for v in versions if v.digest != now.digest))


def _with_keys(draft: Draft) -> Proposal:
    body = content_hash(draft.content or draft.title)
    name = f"{draft.title}\0{draft.date}\0{draft.source}"
    rest = (
        f"{name}\0{draft.content}\0{draft.tier}\0{draft.category}\0{draft.domain}\0{draft.tags}"
        f"\0{draft.confidence}\0{draft.evidence}\0{draft.supersedes}"
    )
    return Proposal(draft, body, _short_hash(name), _short_hash(rest))


def content_hash(body: str) -> str:
    """The key of a text across files and machines. Spacing and line ends do not count."""
    return sha256(" ".join(body.split()).encode()).hexdigest()


def _short_hash(text: str) -> int:
    return int.from_bytes(sha256(text.encode()).digest()[:8], signed=True)
