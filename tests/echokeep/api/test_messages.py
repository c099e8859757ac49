import json
from dataclasses import dataclass, is_dataclass
from datetime import date
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, is_typeddict

import pytest
from pydantic_core import to_jsonable_python

from daemon.dispatch import operations
from echokeep.api.messages import Message, as_json, from_json

PLAIN = {str: "text", int: 3, float: 0.5, bool: True, NoneType: None, Path: Path("/a"), object: [1], Any: [1]}
REPLIES = {name: found.request.reply_type for name, found in operations().items()}


def example(hint, choice, within=()):
    """A value of the type. Every union takes its member number `choice`, and a type that holds itself ends."""
    container, parts = get_origin(hint), get_args(hint)
    if container is Literal:
        return parts[0]
    if container in (Union, UnionType):
        return example(parts[choice % len(parts)], choice, within)
    if container is dict:
        return {example(parts[0], choice): example(parts[1], choice, within)}
    if container in (list, tuple):
        return container(example(part, choice, within) for part in parts if part not in (..., *within))
    if is_dataclass(hint) or is_typeddict(hint) or (isinstance(hint, type) and issubclass(hint, Message)):
        fields = {
            name: kind for base in hint.__mro__[::-1] for name, kind in getattr(base, "__annotations__", {}).items()
        }
        return hint(**{name: example(kind, choice, (*within, hint)) for name, kind in fields.items()})
    assert hint in PLAIN, f"{hint!r} cannot cross the socket"
    return PLAIN[hint]


def contents(value):
    """Comparable, with the type of every part."""
    if isinstance(value, list | tuple):
        return type(value), list(map(contents, value))
    if isinstance(value, dict):
        return type(value), {key: contents(item) for key, item in value.items()}
    if is_dataclass(value):
        return type(value), {name: contents(getattr(value, name)) for name in value.__dataclass_fields__}
    return type(value), contents(vars(value)) if isinstance(value, Message) else value


def check_round_trip(hint):
    for choice in range(4):
        reply = example(hint, choice)
        sent = json.loads(json.dumps(to_jsonable_python(reply, fallback=vars)))
        received = from_json(hint, sent)
        assert contents(received) == contents(reply)
        assert as_json(received) == sent


@pytest.mark.parametrize("name", REPLIES)
def test_a_reply_arrives_as_it_was_sent(name):
    check_round_trip(REPLIES[name])


@dataclass
class Named:
    name: str


@dataclass
class Renamed:
    name: str


@dataclass
class Quoted:
    inner: "Named"


class Pair(NamedTuple):
    first: int


@pytest.mark.parametrize("hint", [Named | Renamed, Quoted, Pair, date, dict[int, str], str | Path])
def test_a_type_that_would_arrive_changed_is_noticed(hint):
    with pytest.raises(AssertionError):
        check_round_trip(hint)


def test_a_key_that_only_a_newer_daemon_knows_is_left_out():
    assert from_json(Named, {"name": "a", "added": 1}) == Named("a")
