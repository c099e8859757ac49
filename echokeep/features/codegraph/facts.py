"""What parsing one file yields. Names are dotted in every language: `Class.method`, `module.function`."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# In a call's chain: skip the class itself and look in its bases.
SUPER = "<super>"
_WORD = re.compile(r"[A-Z]++(?![a-z])|[A-Z]+?(?=[A-Z][a-z])|[A-Z]?[^\W_A-Z]++")


class Symbol(NamedTuple):
    name: str
    kind: str
    line: int
    end_line: int
    signature: str
    doc: str
    bases: str = ""  # chains, separated by spaces; `?` for one that is not a plain name


class Import(NamedTuple):
    line: int
    module: str  # as written; empty when a file gives one of its own symbols another name
    name: str  # what is taken from the module; empty for the module itself
    alias: str  # the name it gets here; ends in `*` for a wildcard, and is empty if it gets none
    implicit: bool = False  # a path in an expression, which counts only if it leads to a file
    target: str | None = None  # the unit that it leads to; None outside the project
    member: str = ""  # what it names within that unit


class Call(NamedTuple):
    line: int
    caller: str  # empty at the top level
    name: str  # the last part of what is called
    chain: str  # what to look up from the file's top level; empty if that depends on a value at run time


@dataclass
class Facts:
    symbols: list[Symbol] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    runnable: bool = False

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Facts":
        return cls(
            list(map(Symbol._make, values["symbols"])),
            list(map(Import._make, values["imports"])),
            list(map(Call._make, values["calls"])),
            values["runnable"],
        )


def dotted(*parts: str) -> str:
    return ".".join(filter(None, parts))


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def words_of(text: str) -> list[str]:
    """The distinct words in lower case, with snake_case and camelCase taken apart."""
    return list(dict.fromkeys(word.lower() for word in _WORD.findall(text)))
