"""Secrets in a table's column, under a heading such as `password`. The table is Markdown or CSV."""

import re
from collections.abc import Iterator

from echokeep.model.secrets.named import Span
from echokeep.model.secrets.names import Name, meaning
from echokeep.model.secrets.values import Setting, is_secret, looks_like_password

_TABLES = {
    "|": re.compile(r"^(?P<head>[ ]*+\|.*+)\n[ ]*+\|[ :|-]++\r?(?P<rows>(?:\n[ ]*+\|.*+)++)", re.MULTILINE),
    ",": re.compile(r"^(?P<head>\w[\w ]{0,30}+(?:,\w[\w ]{0,30}+)++)\r?(?P<rows>(?:\n[^\n,]*+,.*+)++)", re.MULTILINE),
}
_PADDING = ' \r`*"'
_LONGEST_CELL = 200


def column_secrets(text: str, lowered: str) -> Iterator[Span]:
    """`lowered` is the text in lower case, with every character in its place."""
    if "\n" not in text:
        return
    if "|" in text:
        yield from _in_tables(text, "|")
    if ",pass" in lowered:
        yield from _in_tables(text, ",")


def _in_tables(text: str, separator: str) -> Iterator[Span]:
    for table in _TABLES[separator].finditer(text):
        names = [meaning(cell[:_LONGEST_CELL]) for cell in table["head"].split(separator)]
        row_start = table.start("rows")
        for row in table["rows"].split("\n") if any(names) else ():
            at = row_start
            for name, cell in zip(names, row.split(separator), strict=False):
                value = cell.strip(_PADDING)
                if name and _is_secret(value[:_LONGEST_CELL], name):
                    start = at + cell.index(value)
                    yield start, start + len(value)
                at += len(cell) + 1
            row_start += len(row) + 1


def _is_secret(value: str, name: Name) -> bool:
    if name in (Name.PASSWORD, Name.SECRET) and looks_like_password(value):
        return True
    return name is not Name.PASSWORD and is_secret(value, name, Setting.LOOSE) and len(value) >= 16
