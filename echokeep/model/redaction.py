"""Finding and hiding the secrets in a text, in linear time."""

from echokeep.model.secrets.columns import column_secrets
from echokeep.model.secrets.logins import login_secrets
from echokeep.model.secrets.named import named_secrets
from echokeep.model.secrets.shapes import shaped_secrets

REDACTED = "[REDACTED]"
_FINDERS = (shaped_secrets, named_secrets, login_secrets, column_secrets)


def secret_spans(text: str) -> list[tuple[int, int]]:
    """Where the secrets are, in order and without overlaps."""
    # `str.lower` would lengthen some letters, and shift every position after them.
    lowered = text.encode("ascii", "replace").lower().decode()
    merged: list[tuple[int, int]] = []
    for start, end in sorted([span for find in _FINDERS for span in find(text, lowered)]):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def redact(text: str) -> str:
    kept, position = [], 0
    for start, end in secret_spans(text):
        kept += [text[position:start], REDACTED]
        position = end
    return "".join([*kept, text[position:]])
