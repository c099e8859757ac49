"""A file keeps its secret when the store redacts it, so every reader reports the line."""

from echokeep.base.files import line_numbers
from echokeep.base.findings import Finding
from echokeep.model.redaction import secret_spans

MESSAGE = "holds a secret, which is redacted everywhere but in this file"
FIX = "Revoke the secret and remove it from the file, and from git history if it was committed."


def secret_lines(text: str, first_line: int = 1) -> list[int]:
    return line_numbers(text, (start for start, _ in secret_spans(text)), first_line)


def secret_findings(text: str, path: str) -> list[Finding]:
    return [Finding("SECRET_IN_FILE", "warning", path, f"line {n}: {MESSAGE}", FIX, n) for n in secret_lines(text)]
