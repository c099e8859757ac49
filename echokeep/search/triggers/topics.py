"""The topics of `topics.toml`. A topic counts like a word that both sides have, and is written `#name`."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from echokeep.search.triggers.command_patterns import CommandPattern, call_of, command_patterns
from echokeep.search.triggers.shell import Command, Words
from echokeep.search.triggers.words import NAME, stems

TOPIC = "#"
_RIVALS = (
    ("npm", "pnpm", "yarn", "bun"),
    ("pip", "uv", "poetry", "pdm", "pipenv", "conda", "pixi"),
    ("docker", "podman"),
    ("terraform", "tofu"),
)
_LANGUAGES = {
    tool: language
    for language, tools in {
        "javascript": "npm npx pnpm yarn bun node deno jest vitest mocha eslint tsc",
        "python": "pip uv uvx poetry pdm pipenv conda python pytest tox ruff black mypy pyright",
        "go": "go gofmt golangci-lint",
        "rust": "cargo rustfmt",
        "ruby": "bundle gem rspec rubocop rails",
    }.items()
    for tool in tools.split()
}
# A command that is written in a sentence, without backticks.
_IN_PROSE = re.compile(
    r"(?<![\w./-])(?:git|gh|npm|pnpm|yarn|bun|pip|uv|poetry|cargo|docker|kubectl|helm|terraform|prisma|alembic|fly)"
    r" (?:add|apply|build|clean|clippy|commit|delete|deploy|destroy|fmt|install|merge|migrate|publish|pull|push|rebase"
    r"|reset|stash|sync|test|update|upgrade)\b(?: (?:reset|dev|-[\w-]+)\b)*"
)
_ALSO_WORDS = {"*", "test", "sleep", "watch", "kill", "black", "bundle", "go", "flask", "rails"}


class _Topics(NamedTuple):
    phrases: dict[str, list[tuple[list[str], str]]]  # by a phrase's first stem: its other stems, and its topic
    commands: dict[str, list[tuple[CommandPattern, str]]]  # by a word that the command must have, or none
    programs: dict[str, bool]  # whether each has subcommands
    texts: dict[str, list[tuple[re.Pattern[str], str]]]  # by `code`, `path`, `error` and `prompt`
    jobs: frozenset[str]


@cache
def _topics() -> _Topics:
    table = tomllib.loads(files(__package__).joinpath("topics.toml").read_text(encoding="utf-8"))
    topics = _Topics({}, {}, {}, {}, frozenset(TOPIC + name for name, topic in table.items() if topic.get("job")))
    for name, topic in table.items():
        for phrase in topic["words"].split(", "):
            first, *others = (stem for stem in stems(phrase) if not stem.startswith(NAME))
            topics.phrases.setdefault(first, []).append((others, TOPIC + name))
        for written in topic["commands"].split(", ") if "commands" in topic else ():
            [pattern] = command_patterns(written)
            program, operands, options, *_ = pattern.call
            key = next((word for word in (*operands[:1], program, *options) if "*" not in word), "")
            topics.commands.setdefault(key, []).append((pattern, TOPIC + name))
            topics.programs[program] = topics.programs.get(program, False) or bool(operands)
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
    table, calls = _topics().commands, list(map(call_of, command.forms))
    keys = {"", *(word for call in calls for word in (call.program, *call.operands[:3], *call.options))}
    return {topic for key in keys for pattern, topic in table.get(key, ()) if pattern.matches(command)}


@lru_cache(maxsize=1024)
def jobs_of(forms: tuple[Words, ...]) -> frozenset[str]:
    return _topics().jobs & of_command(Command(forms))


def in_text(part: str, text: str) -> set[str]:
    """`part` is `code`, `path`, `error` or `prompt`."""
    return {topic for pattern, topic in _topics().texts[part] if pattern.search(text)}


def commands_in(prose: str) -> list[str]:
    return _IN_PROSE.findall(prose)


def in_plain_words(topic: str) -> str:
    return topic.removeprefix(TOPIC).replace("-", " ")


def rivals(program: str) -> tuple[str, ...]:
    """The tools that a project would choose in place of this one."""
    return next((tuple(other for other in tools if other != program) for tools in _RIVALS if program in tools), ())


def languages(programs: Iterable[str]) -> set[str]:
    """Those that these tools are for; none for `make` or `git`."""
    return {_LANGUAGES[program] for program in programs if program in _LANGUAGES}


def is_tool(word: str) -> bool:
    return (word in _topics().programs and word not in _ALSO_WORDS) or word in ("npx", "sudo", "python", "curl", "wget")


def has_subcommands(program: str) -> bool:
    return _topics().programs.get(program, False)
