"""The lines of an echo file: headers, metadata and fences. The reader and the writer share these."""

import re

from echokeep.api.entries import Tier
from echokeep.model.triggers import read_when

TIERS: dict[str, Tier] = {
    "etched": "etched",
    "notes": "notes",
    "note": "notes",
    "inscribed": "inscribed",
    "consolidated": "inscribed",
    "observations": "observations",
    "observation": "observations",
    "traced": "traced",
}
CATEGORIES = ("pattern", "anti-pattern", "decision", "debugging", "general")
CONFIDENCE = {
    "verified": 1.0,
    "observed": 0.9,
    "high": 0.9,
    "inferred": 0.7,
    "medium": 0.7,
    "speculative": 0.4,
    "low": 0.4,
}

# A line that may start an entry or a fence. The text is searched with a newline in front of it.
LANDMARK = re.compile(r"\n {0,3}(?:(?P<hashes>###?)[ \t\xa0]+|(?P<fence>`{3,}+(?![^\n]*`)|~{3,}))(?P<rest>[^\n]*)")
# U+FFFD stands where a dash was saved in another encoding.
TIER_PREFIX = re.compile(rf"({'|'.join(TIERS)})(?:\s*[—–‒―−\ufffd]+|\s+-+|-+\s|:|-+(?=.*\d\)$))\s*", re.IGNORECASE)
BRACKETED_DATE = re.compile(r"\[([^\]]{6,60})\](?!\()\s*(.*)")

KEYS = {"source", "category", "confidence", "layer", "evidence", "verified", "supersedes", "date", "tags", "domain"}
METADATA = re.compile(rf"\s*(?:[-*+]\s+)?\*\*(?:{'|'.join(KEYS)})(?:\*\*\s*:|:\*\*)", re.IGNORECASE)
# The space before the next line that starts with `**Key**:` or `**Key:**`, the key, and the value.
BOLD_LED = re.compile(r"(\s*+)(?:[-*+][ \t]+)?\*\*([^*\n]++)\*\*(?:[ \t]*:|(?<=:\*\*))(.*)")

# The writer puts a backslash before a body line that would be read as a header or a conflict marker.
# The reader takes it off.
HEADER_IN_BODY = re.compile(r"^(?=\\*(?: {0,3}(?:##\s|###\s+\[)|<{7}|>{7}))", re.MULTILINE)
ESCAPED_HEADER = re.compile(r"^\\(?=\\*(?: {0,3}(?:##\s|###\s+\[)|<{7}|>{7}))", re.MULTILINE)


def is_metadata(text: str) -> bool:
    """Whether the text's first line would be read as metadata, if it stood under a header."""
    led = BOLD_LED.match(text)
    return bool(METADATA.match(text) or (led and led[2].rstrip(":").lower() == "when" and read_when(led[3])))
