"""A command line read as a shell reads it: which programs it starts, with which words."""

import re
import shlex
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

# Characters that are read of one command line.
LONGEST = 200_000
# How often a script may stand inside a script (`bash -c`, `eval`), and a wrapper inside a wrapper.
_DEEPEST = 8
_SHELLS = frozenset({"bash", "sh", "zsh", "dash", "ksh", "fish"})
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_VERSIONED = re.compile(r"(python|pip)[\d.]+")
_ESCAPED = re.compile(r"\\\n|\\(.)", re.DOTALL)
_ESCAPED_IN_QUOTES = re.compile(r'\\\n|\\([$`"\\])')


class _Wrapper(NamedTuple):
    valued: str = ""  # its options that take a value
    operands: int = 0  # its own words before the command


_PYTHON_RUNNER = _Wrapper("--with --python -p --project --directory --package --group --extra --env-file --from")
_CONTAINER = _Wrapper("-e --env -u --user -w --workdir --env-file", 1)
_WRAPPERS = {
    "sudo": _Wrapper("-u -g -h -p -C -D -R -T -U --user --group"),
    "doas": _Wrapper("-u -C"),
    "env": _Wrapper("-u -C --unset --chdir"),
    "time": _Wrapper("-f -o"),
    "nice": _Wrapper("-n"),
    "ionice": _Wrapper("-c -n"),
    "stdbuf": _Wrapper("-i -o -e"),
    "timeout": _Wrapper("-k -s --signal --kill-after", 1),
    "flock": _Wrapper("-w -E", 1),
    "watch": _Wrapper("-n --interval"),
    "xargs": _Wrapper("-a -d -E -I -L -n -P -s"),
    "npx": _Wrapper("-p --package"),
    "conda run": _Wrapper("-n -p --name --prefix"),
    "direnv exec": _Wrapper("", 1),
    "docker exec": _CONTAINER,
    "docker compose exec": _CONTAINER,
    "docker compose run": _CONTAINER,
    **dict.fromkeys(("uv run", "uvx", "uv tool run", "pipx run"), _PYTHON_RUNNER),
    **dict.fromkeys(("command", "builtin", "exec", "nohup", "setsid", "caffeinate", "xvfb-run", "bunx"), _Wrapper()),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run", "pixi run", "python -m"), _Wrapper()),
    **dict.fromkeys(("npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bundle exec"), _Wrapper()),
}

Words = tuple[str, ...]


class Command(NamedTuple):
    """One simple command, without its quotes."""

    # As written, then as each wrapper hands it on: `sudo pip install y`, `pip install y`.
    forms: tuple[Words, ...]
    assignments: Words = ()
    writes: Words = ()  # the files that its output is sent to
    looped: bool = False

    @property
    def words(self) -> Words:
        return self.forms[-1]


def program(word: str) -> str:
    """`/usr/bin/python3.12` is `python`."""
    name = word.rpartition("/")[2] or word
    return versioned[1] if (versioned := _VERSIONED.fullmatch(name)) else name


def commands(line: str) -> list[Command]:
    """Every command that the line would start, in the order written. What cannot be parsed is passed over."""
    return list(_script(line[:LONGEST], 0))


@cache
def _bash() -> Language:
    import tree_sitter_bash

    return Language(tree_sitter_bash.language())


def _script(text: str, depth: int) -> Iterator[Command]:
    tree = Parser(_bash()).parse(text.encode(errors="replace"))
    # A stack of our own, since nesting has no limit. Redirections are handed down: asking for a parent is slow.
    pending: list[tuple[Node, list[Node], bool]] = [(tree.root_node, [], False)]
    while pending:
        node, redirects, looped = pending.pop()
        children = node.named_children
        if node.type == "command":
            yield from _command(node, redirects + node.children_by_field_name("redirect"), looped, depth)
        elif node.type in ("declaration_command", "unset_command"):
            yield Command(((_text(node.children[0]), *map(_word, children)),))
        looped = looped or node.type in ("while_statement", "for_statement", "c_style_for_statement")
        heir = None
        if node.type == "redirected_statement":
            heir, redirects = node.child_by_field_name("body"), node.children_by_field_name("redirect")
        elif children and node.type in ("list", "pipeline", "negated_command"):
            heir = children[-1]
        pending += [(child, redirects if child == heir else [], looped) for child in reversed(children)]


def _command(node: Node, redirects: list[Node], looped: bool, depth: int) -> Iterator[Command]:
    name = node.child_by_field_name("name")
    words = [_word(each) for each in (name, *node.children_by_field_name("argument")) if each]
    writes, fed, piped = [], "", []
    for redirect in (*redirects, *(inner for outer in redirects for inner in outer.children_by_field_name("redirect"))):
        if redirect.type == "file_redirect":
            # The grammar takes the words after a redirection for more destinations.
            targets = [_word(each) for each in redirect.children_by_field_name("destination")]
            words += targets[1:]
            if any(child.type in (">", ">>", "&>", "&>>", ">|") for child in redirect.children):
                writes += [target for target in targets[:1] if not target.startswith("/dev/")]
        elif redirect.type == "herestring_redirect":
            fed = "".join(map(_word, redirect.named_children[-1:]))
        else:
            words += map(_word, redirect.children_by_field_name("argument"))
            fed = "".join(_text(child) for child in redirect.children if child.type == "heredoc_body")
            piped = [_text(child).lstrip("| ") for child in redirect.children if child.type == "pipeline"]
    if not words or not words[0]:
        return
    forms = unwrapped(words)
    assignments = [_word(child) for child in node.named_children if child.type == "variable_assignment"]
    assignments += [word for form in forms if form[0] == "env" for word in form if _ASSIGNMENT.match(word)]
    yield Command(forms, tuple(assignments), tuple(writes), looped)
    script = fed if _SHELLS.intersection(piped) else _inner_script(forms[-1], fed)
    if script and depth < _DEEPEST:
        yield from _script(script, depth + 1)


def unwrapped(words: list[str]) -> tuple[Words, ...]:
    forms: list[Words] = []
    while words and len(forms) < _DEEPEST:
        forms.append((program(words[0]), *words[1:]))
        words = _handed_on(forms[-1])
    return tuple(forms)


def _handed_on(words: Words) -> list[str]:
    """The command that a wrapper starts; nothing if this is no wrapper."""
    size = next((size for size in (3, 2, 1) if " ".join(words[:size]) in _WRAPPERS), 0)
    if not size or words[:2] in (("command", "-v"), ("command", "-V")):
        return []
    valued, operands = _WRAPPERS[" ".join(words[:size])]
    at = size
    while at < len(words):
        if words[at].startswith("-") or _ASSIGNMENT.match(words[at]):
            at += 1 + (words[at] in valued.split())
        elif operands:
            at, operands = at + 1, operands - 1
        else:
            break
    return list(words[at:])


def _inner_script(words: Words, fed: str) -> str:
    """The text that this command has a shell run."""
    if words[0] == "eval":
        return " ".join(words[1:])
    if words[0] == "find":
        starts = (at for at, word in enumerate(words) if word in ("-exec", "-execdir"))
        return shlex.join(words[next(starts, len(words)) + 1 :])
    if words[0] not in _SHELLS:
        return ""
    for at, word in enumerate(words):
        if re.fullmatch(r"-[a-z]{0,4}c[a-z]{0,4}", word):
            return next((script for script in words[at + 1 :] if not script.startswith("-")), "")
    # `bash deploy.sh` starts `deploy.sh`.
    return shlex.join(words[1:]) if len(words) > 1 and not words[1].startswith("-") else fed


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _word(node: Node) -> str:
    """Without quotes and escapes. An expansion stays as it is written."""
    match node.type:
        case "command_name" | "concatenation" | "variable_assignment":
            return "".join(map(_word, node.children))
        case "raw_string":
            return _text(node)[1:-1]
        case "ansi_c_string":
            return _text(node)[2:-1].replace("\\n", "\n")
        case "string":
            return _ESCAPED_IN_QUOTES.sub(r"\1", _text(node)[1:-1])
        case "word":
            return _ESCAPED.sub(r"\1", _text(node))
    return _text(node)
