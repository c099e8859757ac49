"""Editing another program's JSON or TOML file, so that all but our own part stays as it was."""

import codecs
import json
import os
import re
import stat
import tomllib
from collections import Counter
from collections.abc import Callable, MutableMapping
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, Literal

import tomlkit
from tomlkit.exceptions import TOMLKitError

from echokeep.base.errors import BadFile
from echokeep.base.files import decode, read_bytes, stamp, write_atomic
from echokeep.base.retry import retry

Table = MutableMapping[str, Any]
Edit = Callable[[Table], None]
Change = Literal["created", "updated", "deleted", "unchanged"]

_LIMIT_BYTES = 256 * 2**20
_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)
_OURS = b"Written by `echokeep setup`"
_BY_HAND = "Correct the file and run `echokeep setup` again, or edit it by hand as docs/setup.md shows."


class InvalidConfig(ValueError):
    """The file parses, but a key holds something other than what its harness documents."""


class ConcurrentEdit(BadFile):
    """The harness wrote the file while we were editing it."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InvalidConfig(f"the key `{key}` appears twice in one object")
    return table


def _edited_json(text: str, edit: Edit) -> str | None:
    """None if the edit changes nothing; empty if it leaves nothing."""
    source = text if text.strip() else "{}"
    before, document = json.loads(source), json.loads(source, object_pairs_hook=_without_repeats)
    if not isinstance(document, dict):
        raise InvalidConfig("the file does not hold an object")
    edit(document)
    if document == before:
        return None
    indent = found[0] if (found := _INDENT.search(text)) else "  "
    ending = text[len(text.rstrip()) :] if text.strip() else "\n"
    return json.dumps(document, indent=indent, ensure_ascii=False, allow_nan=False) + ending if document else ""


def _appended(text: str, before: Table, wanted: Table) -> str:
    """New tables at the end. tomlkit would put one between the next table and the comment above that."""
    new = {
        key: {name: value for name, value in table.items() if name not in before.get(key, ())}
        for key, table in wanted.items()
        if table != before.get(key)
    }
    return f"{text.rstrip()}\n\n{tomlkit.dumps(new)}" if text.strip() else tomlkit.dumps(new)


def _with_comments_of(old: str, new: str) -> str:
    """tomlkit counts a comment to the table above it, and so drops it with that table."""
    was, now, lines = old.split("\n"), new.split("\n"), []
    for change, start, end, new_start, new_end in SequenceMatcher(None, was, now).get_opcodes():
        lines += now[new_start:new_end]
        if change != "equal":
            lines += [line for line in was[start:end] if line.lstrip()[:1] == "#" and now.count(line) < was.count(line)]
    return "\n".join(lines)


def _edited_toml(text: str, edit: Edit) -> str | None:
    before, document = tomllib.loads(text), tomlkit.parse(text)
    edit(document)
    wanted = document.unwrap()
    if wanted == before:
        return None
    # TOML has many ways to spell a table, so only a text that reads back as wanted is saved.
    for result in (_appended(text, before, wanted), _with_comments_of(text, tomlkit.dumps(document))):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(result) == wanted:
                return result.rstrip("\n") + "\n" if result.strip() else ""
    raise InvalidConfig("its tables are laid out in a way that cannot be edited safely")


def _edited(path: Path, data: bytes, edit: Edit) -> bytes | None:
    is_toml = path.suffix == ".toml"
    try:
        text = (_edited_toml if is_toml else _edited_json)(decode(data, path), edit)
    except (ValueError, TOMLKitError, RecursionError) as error:
        cause = (
            str(error) if isinstance(error, InvalidConfig) else f"not valid {'TOML' if is_toml else 'JSON'}: {error}"
        )
        raise BadFile("HARNESS_CONFIG_INVALID", f"{cause}; left untouched", fix=_BY_HAND, path=path) from error
    if not text:
        return None if text is None else b""
    text = text.replace("\n", "\r\n") if b"\r\n" in data else text
    # JSON can hold half of a surrogate pair, which has to go back as the escape it came as.
    return codecs.BOM_UTF8 * data.startswith(codecs.BOM_UTF8) + text.encode(errors="backslashreplace")


def _replaced(path: Path, data: bytes, text: str) -> bytes | None:
    if data and _OURS not in data[:200]:
        if not text:
            return None
        raise BadFile(
            "HARNESS_CONFIG_INVALID", "this file is not echokeep's; left untouched", fix="Rename it.", path=path
        )
    return None if data == text.encode() else text.encode()


def _apply(path: Path, edit: Edit | str, within: Path | None, *, dry_run: bool) -> Change:
    seen = stamp(path)
    old = read_bytes(path, limit=_LIMIT_BYTES, within=within)
    new = _replaced(path, old or b"", edit) if isinstance(edit, str) else _edited(path, old or b"", edit)
    if new is None:
        return "unchanged"
    real = path.resolve()
    if old is not None and not (real.stat().st_mode & stat.S_IWUSR and os.access(real, os.W_OK)):
        raise BadFile("HARNESS_CONFIG_READ_ONLY", "the file is read-only; left untouched", fix=_BY_HAND, path=path)
    change: Change = "created" if old is None else "updated" if new or path.is_symlink() else "deleted"
    if dry_run:
        return change
    if stamp(path) != seen:
        raise ConcurrentEdit(
            "HARNESS_CONFIG_BUSY", "the file keeps changing", fix="Close the client, and retry.", path=path
        )
    if change == "deleted":
        path.unlink()
        return change
    mode = 0o600 if old is None else stat.S_IMODE(real.stat().st_mode)
    real.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(real, new or (b"{}\n" if path.suffix == ".json" else b""), mode=mode)
    real.chmod(mode)  # past the umask
    return change


def read_table(path: Path) -> Table:
    """Empty for a file that is absent or unusable, which editing it reports."""
    found: Table = {}
    with suppress(BadFile, OSError):
        _edited(path, read_bytes(path, limit=_LIMIT_BYTES) or b"", found.update)
    return found


def edit_file(path: Path, edit: Edit | str, *, dry_run: bool, within: Path | None = None) -> Change:
    """Write only if the edit changes something. A link stays a link; a file that is left empty goes.

    A text in place of an edit is the whole of a file that is ours alone.
    """
    return retry(lambda: _apply(path, edit, within, dry_run=dry_run), on=ConcurrentEdit, attempts=5, pause=0.1)
