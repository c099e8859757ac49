"""The files that a report's Production section names."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from echokeep.base.markdown import Block

_MARKED = re.compile(
    r"`(?P<code>[^`]{1,500})`|\[\[(?P<note>[^\[\]|#]{1,500})[^\[\]]{0,200}\]\]|\[[^\[\]]{0,500}\]\((?P<link>[^()]{1,500})\)"
)
_POSITION = re.compile(r"(?::\d{1,9}(?:[-:]\d{1,9})?|#[\w-]{1,200}|::[\w:]{1,200})$")
_EXTENSION = re.compile(r"[^/]\.([A-Za-z]\w{0,9})$")
# Without a folder in front, only these tell `setup.py` from `os.path`.
_KNOWN = re.compile(
    r"md|mdx|txt|rst|adoc|tex|pdf|docx|xlsx|csv|tsv|jsonl?|ya?ml|toml|ini|cfg|conf|xml|lock|sql|html?|s?css|svg|png|jpe?g"
    r"|pyi?|ipynb|[cm]?[jt]sx?|vue|svelte|go|rs|rb|php|java|kt|swift|cs|c|cc|cpp|h|hpp|sh|ps1|bat|tf|proto",
    re.IGNORECASE,
)
_PRODUCT = re.compile(r"[A-Z][a-z]+\.js")
_UNTOUCHED = re.compile(
    r"[\W_]*+(?:files? )?(?:read|reviewed|consulted|untouched|unchanged|not|did ?n[o'’]t)\b(?![./-]\w)"
    r"(?!.*\b(?:and|then) (?:edit|chang|updat|fix|rewr|modif))",
    re.IGNORECASE,
)
_REMOVED = re.compile(r"\b(?:deleted|removed|renamed|moved)\b", re.IGNORECASE)
_STATUS_LINE = re.compile(r"\s*+(?:[AMD?+*-]{1,2}\s++)?(\S++)\s*+")


def produced(blocks: list[Block], root: Path) -> dict[str, bool]:
    """Each path, relative to the checkout if it lies in it, and whether the file is meant to exist."""
    found: dict[str, bool] = {}
    heading = ""
    for block in blocks:
        if block.kind == "heading":
            heading = block.text
        if block.kind == "header-row" or _UNTOUCHED.match(heading) or _UNTOUCHED.match(block.text):
            continue
        kept = not (_REMOVED.search(block.text) or _REMOVED.search(heading))
        for text, marked in _candidates(block):
            if path := _as_path(text, root, marked=marked):
                found.setdefault(path, kept)
    return found


def _candidates(block: Block) -> Iterator[tuple[str, bool]]:
    if block.kind == "code":
        yield from ((match[1], False) for match in map(_STATUS_LINE.fullmatch, block.lines) if match)
        return
    for cell in block.cells if block.kind == "row" else [block.text]:
        for match in _MARKED.finditer(cell):
            if note := match["note"]:
                yield note if _EXTENSION.search(note) else f"{note.strip()}.md", True
            else:
                yield match["code"] or unquote(match["link"]), True
        if block.kind in ("item", "row"):
            for word in _MARKED.sub(" ", cell).replace(",", " ").split():
                yield word.lstrip("(*\"'“‘").rstrip(")*\"'”’.:;"), False


def _as_path(text: str, root: Path, *, marked: bool) -> str | None:
    if len(text) > 500 or "://" in text:
        return None
    text = _POSITION.sub("", unicodedata.normalize("NFC", text).strip().replace("\\_", "_").replace("\\", "/"))
    if not text or text.endswith("/") or re.search(r"[*?<>|=$\0]|\[REDACTED", text):
        return None
    path = posixpath.normpath(text.removeprefix(f"{root}/"))
    if path.startswith("/") and os.path.isfile(f"{root}{path}"):
        path = path[1:]
    extension = _EXTENSION.search(path)
    first_word = path.split()[0]
    # `pytest tests/a.py` is a command; `docs/My Note.md` and `My Note.md` are files.
    is_command = first_word != path and "/" not in first_word and first_word[0].islower()
    evident = extension and ("/" in path or _KNOWN.fullmatch(extension[1])) and not is_command
    if evident and (marked or not _PRODUCT.fullmatch(path)):
        return path
    could_be = marked or "/" in path or "." in path or path.endswith("file")
    return path if could_be and is_inside(path) and os.path.isfile(root / path) else None


def is_inside(path: str) -> bool:
    return not path.startswith(("/", "../", "~"))
