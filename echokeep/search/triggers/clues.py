"""What a moment offers to find lessons by."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

from echokeep.model.terms import split_name
from echokeep.search.triggers import routine, topics
from echokeep.search.triggers.command_patterns import Call, call_of
from echokeep.search.triggers.lesson import squeezed
from echokeep.search.triggers.moment import Moment
from echokeep.search.triggers.shell import Command
from echokeep.search.triggers.words import stems

# Characters of a prompt or an error, and of an edit, that are looked at: half from each end.
_PROSE, _CODE = 2000, 12_000
_GIST = 400
_MOST_COMMANDS = 24
# How much a word counts that is only a command's argument or part of a path.
_ASIDE = 0.5
_RUNS_SCRIPTS = ("yarn", "pnpm", "bun")
_SUBCOMMAND = re.compile(r"[a-z][\w:-]*")
_TEST_FILE = re.compile(r"(?:^|[/._-])(?:tests?|specs?|e2e)(?:[/._-]|$)|Tests?\.\w+$")
_ERROR_LINE = re.compile(r"(?i)error|fail|fatal|exception|panic|denied|refused|rejected|cannot|not found")
_LOCATION = re.compile(r"(?<![\w./-])[\w.-]*+(?:/[\w.@-]++)++(?:[:(][\d:,]++)?")
_FILE_NAME = re.compile(r"(?<![\w./-])(?:[\w.-]+/)*+[\w-]*+(?:\.\w+)++|\b(?:README|CHANGELOG)\b")


class Step(NamedTuple):
    """One command of a line."""

    action: str  # its program and subcommands
    calls: tuple[Call, ...]
    topics: set[str]
    only_reads: bool


class Clues(NamedTuple):
    moment: Moment
    terms: dict[str, float]  # stems and topics, and how much each counts
    quoted: set[str]  # those that are only in a command's message or search text
    done: set[str]  # those that say what it does, without a path's or a message's
    pairs: set[tuple[str, str]]
    steps: list[Step]
    text: str  # in which a lesson's code is looked for, squeezed
    files: tuple[str, ...]  # that it changes
    mentioned: tuple[str, ...]  # other files that it names
    gist: str  # for the embedding model
    in_tests: bool


def clues_of(moment: Moment) -> Clues:
    commands = moment.commands[:_MOST_COMMANDS]
    steps = list(map(_step, commands))
    acting = [command for command, step in zip(commands, steps, strict=True) if not step.only_reads] or commands
    verbs = " ".join(_verbs(command) for command in acting)
    # What a search looks for, or a listing lists, is nothing that the agent does.
    written = (word for command in acting for word in (*command.assignments, *command.forms[0]))
    line = _ends(" ".join(written), _PROSE)
    if only_reads := all(step.only_reads for step in steps):
        line = " ".join(_FILE_NAME.findall(line))
    files = moment.files[:_MOST_COMMANDS]
    of_files = {topic for path in files for topic in topics.in_text("path", path)}
    of_commands = {topic for step in steps for topic in step.topics}
    in_tests = any(map(_TEST_FILE.search, files))
    places = " ".join(files) + " test" * in_tests
    match moment.kind:
        case "prompt":
            text, aside = _ends(moment.prompt, _PROSE), ""
            main, minor = {topic for _, topic in topics.in_words(stems(text))} | topics.in_text("prompt", text), set()
        case "command":
            text, aside, main, minor = verbs, f"{line} {places}", of_commands, of_files
        case "failure":
            complaint = _complaint(moment.error)
            text, aside = _LOCATION.sub(" ", complaint), " ".join([verbs, *_LOCATION.findall(complaint)])
            main, minor = topics.in_text("error", text), of_commands
        case _:
            text, aside = _ends(moment.text, _CODE), places
            main, minor = topics.in_text("code", text), of_files
    said, besides = stems(text), stems(aside)
    terms = dict.fromkeys([*besides, *minor], _ASIDE) | dict.fromkeys([*said, *main], 1.0)
    rivals = (rival for step in steps if not step.only_reads for rival in topics.rivals(step.calls[0].program))
    terms = dict.fromkeys(stems(" ".join(rivals)) if moment.kind == "command" else (), _ASIDE / 2) | terms
    # Every lesson on git says "git".
    terms |= {call.program: _ASIDE / 2 for step in steps for call in step.calls[:1] if call.program in ("git", "gh")}
    about = ", ".join(map(topics.in_plain_words, sorted(main)))
    gist = {
        "prompt": text,
        "command": "",
        "edit": f"{about}: {split_name(text[:_GIST])} in {' '.join(files)}",
        "failure": text,
    }.get(moment.kind, "")
    mentioned = tuple(_FILE_NAME.findall(f"{text} {aside}")[:_MOST_COMMANDS]) if moment.kind != "edit" else ()
    searched = squeezed(line if moment.kind == "command" else text)
    pairs = {*pairwise(said), *pairwise(besides)}
    bare = " ".join(word for command in acting for word in command.forms[0] if " " not in word)
    quoted = set(stems(line)).difference(stems(f"{bare} {places}"), said) if moment.kind == "command" else set()
    done = {*said, *main, *(stems(bare) if moment.kind == "command" and not only_reads else ())}
    return Clues(moment, terms, quoted, done, pairs, steps, searched, files, mentioned, _ends(gist, _GIST), in_tests)


def _step(command: Command) -> Step:
    forms = command.forms
    # `yarn eslint` starts `eslint`, if it is no word of yarn's own.
    if command.words[0] in _RUNS_SCRIPTS and len(command.words) > 1 and not command.words[1].startswith("-"):
        forms += (command.words[1:],)
    only_reads = routine.only_reads(command)
    about = set() if only_reads else topics.of_command(command._replace(forms=forms))
    return Step(_action(command), tuple(map(call_of, forms)), about, only_reads and not command.looped)


def _action(command: Command) -> str:
    call = call_of(command.words)
    most = (
        2 if call.program in ("gh", "glab") or call.operands[:1] == ("run",) else topics.has_subcommands(call.program)
    )
    return " ".join([call.program, *takewhile(_SUBCOMMAND.fullmatch, call.operands[:most])])


def _verbs(command: Command) -> str:
    """The words that say what a command does, without those that say to what."""
    call = call_of(command.words)
    subcommands = [word for word in command.words[1:4] if word in call.operands[:3] and word.replace("-", "").isalpha()]
    options = [word.partition("=")[0] for word in command.words if word.startswith("--")]
    return " ".join([*(form[0] for form in command.forms), *subcommands, *options[:_MOST_COMMANDS]])


def _complaint(output: str) -> str:
    """Of a long output, the lines that say what went wrong."""
    if len(output) <= _GIST:
        return output
    lines = [line[:_GIST] for line in _ends(output, _CODE).splitlines()]
    return _ends("\n".join(dict.fromkeys(filter(_ERROR_LINE.search, lines))) or output[-_GIST:], _PROSE)


def _ends(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}\n{text[-most // 2 :]}"
