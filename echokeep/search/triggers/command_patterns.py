"""Whether a command is the one that a pattern such as `git push --force` names, however it is spelled."""

import re
import shlex
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from echokeep.search.triggers.shell import Command, Words, program

_SUBCOMMAND = re.compile(r"[a-z][a-z-]*")
_SHORT_OPTIONS = re.compile(r"-[A-Za-z]{2,5}")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_QUOTING = re.compile(r"""["'\\]""")
_OPERATORS = frozenset({"|", "&&", "||", ";"})
# Options that stand before a subcommand and take a value.
_VALUED = {
    "git": "-C -c --git-dir --work-tree",
    "gh": "-R --repo",
    "npm": "-w --workspace --prefix",
    "pnpm": "-C -F --filter --dir",
    "yarn": "--cwd",
    "uv": "--directory --project",
    "go": "-C",
    "docker": "-H -f -p --context --file --profile",
    "kubectl": "-n --namespace --context --kubeconfig",
}
# These take several targets, so a word can stand anywhere.
_NO_SUBCOMMANDS = frozenset({"make", "just", "task", "rake", "gradle", "gradlew", "mvn", "mvnw", "rm", "cat"})
# Other spellings of a word, by program or by program and subcommand.
_SPELLINGS = {
    "rm": {"--recursive": "-r", "-R": "-r", "--force": "-f"},
    "npm": {"i": "install", "add": "install", "t": "test", "--global": "-g", "--save-dev": "-D"},
    "pnpm": {"i": "install", "t": "test", "--global": "-g", "--save-dev": "-D"},
    "bun": {"i": "install"},
    "git add": {"--all": "-A", "--patch": "-p", "--force": "-f"},
    "git commit": {"--all": "-a", "--no-verify": "-n", "--message": "-m", "--signoff": "-s", "--gpg-sign": "-S"},
    "git push": {"--force": "-f", "--delete": "-d", "--set-upstream": "-u"},
    "git clean": {"--force": "-f"},
    "git rebase": {"--interactive": "-i"},
}


class Call(NamedTuple):
    """A command's words, sorted by what they are and spelled one way."""

    program: str
    operands: Words
    options: frozenset[str]
    written: frozenset[str]  # the options before they were spelled one way
    subcommands: Words  # the operands that could be the first, since those before may be options' values


@lru_cache(maxsize=1024)
def _short_call(words: Words) -> Call:
    return _call(words)


def call_of(words: Words) -> Call:
    return _short_call(words) if len(words) < 30 and len("".join(words)) < 300 else _call(words)


def _call(words: Words) -> Call:
    name, valued = words[0], _VALUED.get(words[0], "").split()
    spellings = _SPELLINGS.get(name, {})
    operands: list[str] = []
    options: set[str] = set()
    subcommands: list[str] = []
    before, leading, ended = "", True, False
    for word in words[1:]:
        if word.startswith("-") and word != "-" and not ended:
            options.update((word, word.partition("=")[0]))
            ended = word == "--"
        elif before not in valued or len(operands) > 1:
            operands.append(spellings.get(word, word) if leading else word)
            if leading:
                subcommands.append(operands[-1])
                leading = before.startswith("-") and "=" not in before and name != "git"
        before = word
    spellings = _SPELLINGS.get(" ".join([name, *operands[:1]]), spellings)
    for cluster in list(filter(_SHORT_OPTIONS.fullmatch, options)):
        options.remove(cluster)
        options.update(f"-{letter}" for letter in cluster[1:])
    spelled = frozenset(spellings.get(each, each) for each in options)
    return Call(name, tuple(operands), spelled, frozenset(options), tuple(subcommands))


def same_word(pattern: str, word: str) -> bool:
    word, pattern = word.removeprefix("./") or ".", pattern.removeprefix("./") or "."
    return fnmatchcase(word, pattern.replace("[", "[[]")) if "*" in pattern else word == pattern


def has_operands(call: Call, wanted: Words) -> bool:
    """In their order, with others between them. A subcommand must come first: `git stash push` is no `git push`."""
    first = wanted[0] if wanted else ""
    if _SUBCOMMAND.fullmatch(first) and call.program not in _NO_SUBCOMMANDS and first not in call.subcommands:
        return False
    remaining = iter(call.operands)
    return all(any(same_word(pattern, word) for word in remaining) for pattern in wanted)


def _covers(wanted: Call, call: Call) -> bool:
    return (
        same_word(wanted.program, call.program)
        and has_operands(call, wanted.operands)
        and all(any(same_word(pattern, option) for option in call.options | call.written) for pattern in wanted.options)
    )


class CommandPattern(NamedTuple):
    call: Call
    assignments: Words

    def matches(self, command: Command) -> bool:
        return all(
            any(same_word(pattern, each) for each in command.assignments) for pattern in self.assignments
        ) and any(_covers(self.call, call_of(form)) for form in command.forms)


def command_patterns(text: str) -> list[CommandPattern]:
    """One for each command of the pattern: `curl | sh` names two."""
    try:
        words = shlex.split(text) if _QUOTING.search(text) else text.split()
    except ValueError:
        words = text.split()
    return [_pattern(list(group)) for between, group in groupby(words, _OPERATORS.__contains__) if not between]


def _pattern(words: list[str]) -> CommandPattern:
    assignments = []
    while words and _ASSIGNMENT.match(words[0]):
        assignments.append(words.pop(0))
    if not words or words[0].startswith("-"):
        words.insert(0, "*")
    # A bare `*` at the end says "and anything else", which every pattern allows.
    while len(words) > 1 and words[-1] == "*":
        words.pop()
    return CommandPattern(call_of((program(words[0]), *words[1:])), tuple(assignments))
