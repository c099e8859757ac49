"""The topics of `topics.toml`. A topic counts like a word that both sides have, and is written `#name`."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from echokeep.search.triggers.command_patterns import CommandPattern, command_patterns
from echokeep.search.triggers.shell import Command
from echokeep.search.triggers.words import NAME, stems

TOPIC = "#"
_ALSO_WORDS = {"*", "test", "sleep", "watch", "kill", "black", "bundle", "go", "flask", "rails"}


class _Topics(NamedTuple):
    phrases: dict[str, list[tuple[list[str], str]]]  # by a phrase's first stem: its other stems, and its topic
    commands: dict[str, list[tuple[CommandPattern, str]]]  # by program, or `*`
    texts: dict[str, list[tuple[re.Pattern[str], str]]]  # by `code`, `path`, `error` and `prompt`
    jobs: frozenset[str]


@cache
def _topics() -> _Topics:
    table = tomllib.loads(files(__package__).joinpath("topics.toml").read_text(encoding="utf-8"))
    topics = _Topics({}, {}, {}, frozenset(TOPIC + name for name, topic in table.items() if topic.get("job")))
    for name, topic in table.items():
        for phrase in topic["words"].split(", "):
            first, *others = (stem for stem in stems(phrase) if not stem.startswith(NAME))
            topics.phrases.setdefault(first, []).append((others, TOPIC + name))
        for written in topic["commands"].split(", ") if "commands" in topic else ():
            [pattern] = command_patterns(written)
            program = "*" if "*" in pattern.call.program else pattern.call.program
            topics.commands.setdefault(program, []).append((pattern, TOPIC + name))
        for part in topic.keys() & {"code", "path", "error", "prompt"}:
            topics.texts.setdefault(part, []).append((re.compile(topic[part]), TOPIC + name))
    return topics


def in_words(said: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The topics that these stems name, each with its place. One other word may stand inside a phrase."""
    phrases = _topics().phrases
    for at, stem in enumerate(said):
        if stem in phrases:
            for others, topic in phrases[stem]:
                if not others or all(other in said[at + 1 : at + 2 + len(others)] for other in others):
                    yield at, topic


def of_command(command: Command) -> set[str]:
    table = _topics().commands
    programs = {"*", *(form[0] for form in command.forms)}
    return {topic for name in programs for pattern, topic in table.get(name, ()) if pattern.matches(command)}


def in_text(part: str, text: str) -> set[str]:
    """`part` is `code`, `path`, `error` or `prompt`."""
    return {topic for pattern, topic in _topics().texts[part] if pattern.search(text)}


def jobs() -> frozenset[str]:
    return _topics().jobs


def in_plain_words(topic: str) -> str:
    return topic.removeprefix(TOPIC).replace("-", " ")


def is_tool(word: str) -> bool:
    return word in _topics().commands.keys() - _ALSO_WORDS or word in ("npx", "sudo", "python", "curl", "wget")


def has_subcommands(program: str) -> bool:
    return any(pattern.call.operands for pattern, _ in _topics().commands.get(program, ()))
