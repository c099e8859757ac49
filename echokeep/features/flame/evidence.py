"""A report's statements, and whether each is backed by a line that exists or by a command and its exit code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from echokeep.features.flame.checkout import Checkout
from echokeep.features.flame.passages import Passage

_PATH = r"(?<![\w./@+~-])[\w./@+~-]++"
_LINES = r"(?::L?|#L)(?P<first>\d{1,9})(?:[-–]L?(?P<last>\d{1,9}))?(?!\w|\.\d)"
# Between backticks a path may hold spaces and brackets.
_QUOTED_REFERENCE = re.compile(rf"`(?P<name>[^`:#]{{1,300}}+){_LINES}`")
_REFERENCE = re.compile(rf"(?P<name>{_PATH}){_LINES}")
_URL = re.compile(r"\b[a-z]{2,10}://\S+")
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,9}$")
_HOST = re.compile(r"[^/]*\.(?:com|org|net|io|dev|app|local|internal|invalid|example|test|svc)")

_EXIT = re.compile(
    r"\b(?:exit(?:ed|s)?(?: with)?(?:[ _-]?(?:code|status))?|return[ _]?code|rc)\b[ :=*`(]{0,6}(\d{1,3})\b", re.I
)
_CODE_SPAN = re.compile(r"`([^`]+)`")
_RUNNER = re.compile(
    r"^\$ \S|(?<![\w./-])(?:pytest|tox|nox|mypy|ruff|npm|npx|pnpm|yarn|bun|jest|vitest|tsc|eslint|cargo|gradle|mvn"
    r"|rspec|phpunit|ctest|dotnet|python3?(?= )|go (?:test|build|vet)|make (?:test|check|build|lint)|\./\w+)(?![\w/-])"
)
_CHECK = r"(?:tests?|specs?|suites?|builds?|lint(?:ers?|ing)?|type[- ]?check\w*|ci|pytest|mypy|ruff|tsc|eslint)"
_CHECKS_PASS = re.compile(
    rf"(?<![\w./-]){_CHECK}(?:[: ]+(?:all|now|still|also|are|is|were|was|have|has|should|run|ran|\d+))*"
    r"[: ]+(?:pass(?:es|ed|ing)?(?! (?:a|an|the|it|its|their|through)\b)|succe(?:eds?|eded|ssful(?:ly)?)|green|clean)\b"
    rf"|\bpass(?:es|ed)?(?: (?:all|the|every|\d+)){{1,3}} (?:\w+ )?{_CHECK}\b"
    r"|\bno (?:type|lint|test|build) (?:errors|failures)\b",
    re.I,
)
_IS_DONE = re.compile(
    r"\b(?:task|work|implementation|feature|fix|everything|all|it)(?: (?:is|are|now|fully|criteria)){0,3}"
    r" (?:done|complete|completed|finished|met|works)\b|^\W*(?:done|complete|completed|finished)\W*$",
    re.I,
)
_HEDGE = re.compile(r"\b(?:should|probably|appears?|seems?)\b", re.I)
_SENTENCE_END = re.compile(r"`[^`]*`|\b(?:e\.g|i\.e|etc|vs|cf)\.|(?P<end>[.!?] )")
_WORD = re.compile(r"[^\W\d_]{2}")


class Reference(NamedTuple):
    text: str
    file: str | None  # None if there is no such file
    line: int
    problem: str | None


@dataclass
class Statement:
    """A list item, a sentence or a table row."""

    text: str
    passage: Passage
    references: list[Reference]
    backed: bool
    says_checks_pass: bool

    @property
    def is_claim(self) -> bool:
        lead_in = self.text.rstrip("*_").endswith(":") and not (self.backed or self.says_checks_pass)
        return self.passage.section == "summary" and self.passage.shape != "row" and not lead_in

    @property
    def says_done(self) -> bool:
        return self.says_checks_pass or bool(_IS_DONE.search(self.text))

    @property
    def hedges(self) -> bool:
        return bool(_HEDGE.search(self.text))


def names(text: str) -> list[str]:
    """Every word that could be a file's path."""
    words = (word.rstrip(".").removeprefix("./") for word in re.findall(_PATH, _URL.sub(" ", text)))
    return [word for word in words if "/" in word or "." in word]


def _reference(match: re.Match[str], checkout: Checkout) -> Reference | None:
    name, first = match["name"].removeprefix("./"), int(match["first"])
    last = int(match["last"] or first)
    if len(name) > 1000 or not _WORD.search(name + "x") or checkout.is_foreign(name):
        return None
    text, files = match[0].strip("`"), checkout.files(name)
    if not files:
        # `localhost:8080` and `postgres:16` were never meant as files.
        meant = _EXTENSION.search(name) and not _HOST.fullmatch(name)
        return Reference(text, None, first, "there is no such file") if meant else None
    file = max(files, key=checkout.length)
    exists = 1 <= first <= last <= checkout.length(file)
    return Reference(text, file, first, None if exists else f"the file has {checkout.length(file)} line(s)")


def references(text: str, checkout: Checkout) -> list[Reference]:
    found: list[Reference | None] = []

    def take_quoted(match: re.Match[str]) -> str:
        reference = _reference(match, checkout)
        if not (reference and reference.file):
            return match[0]
        found.append(reference)
        return " "

    rest = _QUOTED_REFERENCE.sub(take_quoted, _URL.sub(" ", text))
    found += (_reference(match, checkout) for match in _REFERENCE.finditer(rest))
    return [reference for reference in found if reference]


def exit_code(lines: list[str]) -> int | None:
    """The last exit code given, if a command is given too."""
    codes = [code for line in lines for code in _EXIT.findall(line)]
    if not codes:
        return None
    spans = (span for line in lines for span in _CODE_SPAN.findall(line))
    quoted = any(_WORD.search(span) and not _EXIT.match(span) and not _REFERENCE.fullmatch(span) for span in spans)
    return int(codes[-1]) if quoted or any(map(_RUNNER.search, lines)) else None


def _sentences(text: str) -> Iterator[str]:
    start = 0
    for match in _SENTENCE_END.finditer(text):
        if match["end"]:
            yield text[start : match.end()].strip()
            start = match.end()
    yield text[start:].strip()


def statements(report: list[Passage], checkout: Checkout) -> Iterator[Statement]:
    for _, grouped in groupby(report, key=lambda passage: (passage.file, passage.block)):
        block = list(grouped)
        block_code = exit_code([passage.text for passage in block])
        shown = exit_code([passage.text for passage in block if passage.shape == "code"]) is not None
        for passage in block:
            if passage.shape in ("code", "field") or passage.section == "brief":
                continue
            texts = list(_sentences(passage.text)) if passage.shape == "paragraph" else [passage.text]
            for text in filter(_WORD.search, texts):
                cited, code = references(text, checkout), exit_code([text])
                if says_checks_pass := bool(_CHECKS_PASS.search(text.replace("*", "").replace("`", ""))):
                    backed = (block_code if code is None else code) == 0
                else:
                    backed = bool(cited) or code is not None or (shown and text == texts[-1])
                sound = not any(reference.problem for reference in cited)
                yield Statement(text, passage, cited, backed and sound, says_checks_pass)
