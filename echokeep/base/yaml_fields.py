"""A YAML mapping as a flat list of texts and lists of texts.

Only the parser's events are read, so no alias is expanded, nothing recurses and no value is converted.
"""

import re
from typing import NamedTuple

_MAX_DEPTH = 20
_COMMENT = re.compile(r"[ \t]++#.*")
# In a list of paths, `# why` is a remark; in any list, `#12` is part of the item.
_COMMENT_IN_LIST = re.compile(r"[ \t]++#\S.*")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
# YAML ends a line at these, and our callers do not.
_OTHER_BREAK = re.compile(r"\r(?!\n|$)|[\x85\u2028\u2029]")


class Field(NamedTuple):
    key: str
    line: int  # counted from 0
    value: str | list[str]


def read_yaml_fields(text: str) -> list[Field] | None:
    """Every key, nested ones too. None if this is not YAML, or holds more than mappings, texts and lists of texts.

    `*.py`, `&c` and `!important` are likelier to be words than an alias, an anchor and a tag, so they give None too.
    """
    import yaml

    try:
        return None if _OTHER_BREAK.search(text) else _read(text)
    except (yaml.YAMLError, ValueError, OverflowError):  # the last two for an escape beyond Unicode
        return None


def _read(text: str) -> list[Field] | None:
    import yaml

    fields: list[Field] = []
    items: list[str] | None = None
    # For each open mapping, its field and where it starts, if it is written in braces.
    mappings: list[tuple[int, int] | None] = []
    awaits_value = False
    for event in yaml.parse(text, yaml.BaseLoader):
        if getattr(event, "anchor", None) or getattr(event, "tag", None) or len(mappings) > _MAX_DEPTH:
            return None
        start, end = event.start_mark, event.end_mark
        if isinstance(event, yaml.ScalarEvent):
            assert start is not None and end is not None
            value = event.value.strip() if event.style in ("|", ">") else event.value
            if not event.style:
                # Whoever writes `fixed in #12` means all of it.
                comment = (_COMMENT if items is None else _COMMENT_IN_LIST).match(text, end.index)
                value = re.sub(r"\n+", " ", value) + (comment[0] if comment else "")
                value = value.strip().removeprefix("“").removesuffix("”")
            if not mappings or _SURROGATE.search(value):
                return None
            if items is not None:
                items.append(value)
            elif awaits_value:
                fields[-1], awaits_value = fields[-1]._replace(value=value), False
            else:
                fields.append(Field(value, start.line, ""))
                awaits_value = True
        elif isinstance(event, yaml.SequenceStartEvent):
            if not awaits_value:
                return None
            items, awaits_value = [], False
            fields[-1] = fields[-1]._replace(value=items)
        elif isinstance(event, yaml.SequenceEndEvent):
            items = None
        elif isinstance(event, yaml.MappingStartEvent):
            if fields and not awaits_value:
                return None
            mappings.append((len(fields) - 1, start.index) if fields and event.flow_style and start else None)
            awaits_value = False
        elif isinstance(event, yaml.MappingEndEvent) and (braces := mappings.pop()) and end:
            # `{name}` may well be meant as text.
            fields[braces[0]] = fields[braces[0]]._replace(value=text[braces[1] : end.index])
    return fields
