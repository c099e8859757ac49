"""The files, symbols and tasks that a rule takes to exist. What it forbids or calls gone is not among them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from echokeep.features.codegraph import tasks
from echokeep.features.codegraph.mentions import mentions
from echokeep.features.codegraph.tasks import Task

_FENCE = re.compile(r"\s*+(?:`{3,}+|~{3,}+)\s*+([\w-]*+)")
_SHELLS = ("", "sh", "bash", "zsh", "fish", "shell", "console", "shell-session", "powershell")
_SPAN = re.compile(r"`([^`\n]{1,300})`")
_LINK = re.compile(r"\[[^\[\]\n]*+\]\(([^()\s#?]++)[^()\n]*+\)")
_SENTENCE = re.compile(r"(?:`[^`]*+`|e\.g\.|i\.e\.|[^.!?;]|[.!?;](?![*_]*+(?:\s|$)))++")
_PATH = re.compile(r"(?P<path>[\w.@+/-]++)(?:(?::|::|#)[\w.:-]++)?")
_FILE_ENDING = re.compile(r"[\w-]\.[a-z][a-z0-9]{0,5}$")
_COMMON_ENDING = re.compile(
    r"\.(?:mdx?|json|ya?ml|toml|txt|lock|mod|env|sh|py|[cm]?[jt]sx?|go|rs|rb|java|css|html|sql)$"
)
_NOT_A_NAME = re.compile(
    r"(?<![a-z])(?:foo|bar|baz|xxx?|xyz|nnn+|yyyy|my|your|some|name|example|path/to|new)(?![a-z])|\.\.\.|\d\.x$", re.I
)
_GONE_OR_FORBIDDEN = re.compile(
    r"\b(?:removed|deleted|dropped|retired|gone|no longer|formerly|previously|renamed|replace[ds]|legacy|deprecated"
    r"|obsolete|used to be|old|instead of|rather than|there is no|there's no|optional(?:ly)?|git-?ignored"
    r"|(?:if|when|unless|where) [^,]{0,60}?(?:exists?|present|available|missing|has|have|is (?:a|an|one|no))"
    r"|(?:never|not|don['’]t|no need to|doesn['’]t)[*_]* (?:\w+ )?"
    r"(?:use|add|create|commit|run|call|import|exist|have|re-?\w+|write|introduce|put|bring)|avoid)\b"
    r"|\b(?:no|not|never)[*_]* _|❌",
    re.IGNORECASE,
)
_PERHAPS = re.compile(
    r"\b(?:e\.g|i\.e|examples?|for instance|such as|like|creat\w+|add(?:s|ing)?|new|generat\w+|writ\w+|outputs?"
    r"|produc\w+|sav\w+|cop(?:y|ies)|named?|becomes?|will|would|planned|todo|future|upstream|repo(?:sitory)?|template)\b|→|->",
    re.IGNORECASE,
)


class Reference(NamedTuple):
    kind: Literal["path", "name", "task"]
    written: str
    # Nothing suggests an example or a thing yet to be made. Otherwise only git's history can show that it is missed.
    is_firm: bool
    task: Task | None = None


def references(text: str, context: str = "") -> list[Reference]:
    """`context` is the rule's last heading, or the line that leads into its list."""
    if _GONE_OR_FORBIDDEN.search(context):
        return []
    found: dict[str, Reference] = {}
    is_firm = not _PERHAPS.search(context)
    for words, code, is_block in _passages(text):
        if _GONE_OR_FORBIDDEN.search(words):
            continue
        for reference in _in_shell(code) if is_block else _in_prose(code):
            firm = reference.is_firm and is_firm and not _PERHAPS.search(words)
            found.setdefault(reference.written, reference._replace(is_firm=firm))
    return list(found.values())


def _passages(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each sentence and each line of shell: its plain words, its text, and whether it is shell."""
    language: str | None = None
    prose: list[str] = []
    for line in text.split("\n"):
        if fence := _FENCE.match(line):
            language = fence[1].lower() if language is None else None
        elif language is None:
            prose.append(line if line.lstrip()[:2] not in ("- ", "* ") else f". {line}")
        elif language in _SHELLS:
            command, _, comment = line.partition("#")
            yield comment if comment.lstrip().lower().startswith(("bad", "wrong", "old", "❌")) else "", command, True
    for sentence in _SENTENCE.findall(" ".join(prose)):
        yield _LINK.sub("_", _SPAN.sub("_", sentence)), sentence, False


def _path(written: str, *, is_firm: bool) -> Iterator[Reference]:
    if not (found := _PATH.fullmatch(written)):
        return
    path = found["path"].rstrip(".").removeprefix("./")
    has_ending = bool(_FILE_ENDING.search(path))
    if not path.startswith(("/", "-", "@")) and any(map(str.isalpha, path)) and ("/" in path or has_ending):
        yield Reference("path", path, is_firm and has_ending and "/" in path and not _NOT_A_NAME.search(path))


def _in_shell(line: str) -> Iterator[Reference]:
    for task in tasks.invoked(line.strip()):
        yield Reference("task", task.command, task.is_certain and not _NOT_A_NAME.search(task.name), task)
    words = line.split()
    # Of a command's words, only the script that it runs has to be there.
    script = words[1:2] if words and words[0] in ("sh", "bash", "python", "python3", "node") else words[:1]
    for word in words:
        if "/" in word:
            yield from _path(word, is_firm=word in script and (len(words) > 1 or word.startswith("./")))


def _in_prose(sentence: str) -> Iterator[Reference]:
    for target in _LINK.findall(sentence):
        yield from _path(unquote(target).removeprefix("/"), is_firm=True)
    sentence = _LINK.sub(" ", sentence)
    for span in _SPAN.findall(sentence):
        if " " in span:
            yield from _in_shell(span)
        else:
            yield from _path(span, is_firm=True)
        if re.fullmatch(r"[\w$.:#/]++(?:\(.*\))?", span) and not _COMMON_ENDING.search(span):
            cited = mentions(f"`{span}`")
            names = [*(name for name, code_shaped in cited.names.items() if code_shaped)]
            names += [place.symbol for place in cited.places if place.symbol]
            names += [span] if re.fullmatch(r"[A-Z][a-z]\w++", span) else []
            yield from (Reference("name", name, False) for name in names)
    for word in _SPAN.sub(" ", sentence).split():
        if "/" in word and _FILE_ENDING.search(word := word.strip("()*\"',:")):
            yield from _path(word, is_firm=True)
