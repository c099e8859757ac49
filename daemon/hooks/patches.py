"""The edits in an `apply_patch` text, which is how OpenAI's models write files."""

import os

_FILE_LINES = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


def edits_in(patch: str, folder: str) -> tuple[tuple[str, str], ...]:
    """Each file that it touches, with the lines that it adds there."""
    added: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in patch.split("\n"):
        if line.lstrip().startswith(_FILE_LINES):
            lines = added.setdefault(os.path.join(folder, line.partition(":")[2].strip()), [])
        elif line.startswith("+"):
            lines.append(line[1:].removesuffix("\r"))
    return tuple((file, "\n".join(lines)) for file, lines in added.items())
