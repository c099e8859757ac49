"""Users' text as HTML. Nothing in it runs or loads."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from echokeep.api.deliveries import Delivered
from echokeep.api.entries import Entry

# These reorder or hide text for a person, while an agent reads it as it is.
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f\u200b\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]")
_CODE = re.compile(r"`([^`\n]+)`")
# Comparing takes time by the square of the length.
_MOST_PIECES = 1500
_FEW_WORDS = 60
_EXCERPT = 240


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://"))


# A link's definition would not be shown, so it stays a line of text.
_markdown = _Markdown("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable(["image", "reference"])


def visible(text: str) -> str:
    return _INVISIBLE.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", text)


def markdown(text: str) -> Markup:
    tokens = _markdown.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)  # a column's alignment, which the content security policy would refuse
        for link in (child for child in token.children or () if child.type == "link_open"):
            link.attrs |= {"rel": "noopener noreferrer", "target": "_blank"}
    return Markup(visible(_markdown.renderer.render(tokens, _markdown.options, {})))


def _plain(token: Token) -> str:
    if token.type in ("code_inline", "code_block", "fence"):
        return f"`{token.content.strip()}`"
    return " " if "break" in token.type else token.content


def excerpt(text: str) -> str:
    """The start of a text in one line, without its Markdown but for the marks around code."""
    line = ""
    for block in _markdown.parse(text[: 4 * _EXCERPT]):
        if words := " ".join("".join(map(_plain, block.children or [block])).split()):
            # Without a mark, a heading or an item would run into the next sentence.
            line += f"{'' if not line else ' ' if line[-1] in '.:;,!?…' else ' · '}{words}"
    return line if len(line) <= _EXCERPT else line[:_EXCERPT].rsplit(" ", 1)[0].rstrip(" .·") + "…"


def titled_by_its_text(entry: Entry | Delivered) -> bool:
    """If so, showing both would say the same twice."""
    return " ".join(entry.content.split()).startswith(entry.title.rstrip("….")) or not entry.content


def _highlighted(text: str, words: Sequence[str]) -> Markup:
    pieces = re.split(rf"(?i)\b((?:{'|'.join(map(re.escape, words))})\w*)", text) if words else [text]
    return Markup().join(Markup("<mark>{}</mark>").format(each) if n % 2 else each for n, each in enumerate(pieces))


def inline(text: str, query: str = "") -> Markup:
    """A line with its `code` set apart, and the words of a query marked."""
    words = re.findall(r"\w{3,}", query)[:20]
    pieces = (_highlighted(piece, words) for piece in _CODE.split(visible(text)))
    return Markup().join(Markup("<code>{}</code>").format(each) if n % 2 else each for n, each in enumerate(pieces))


def _pieces(texts: Sequence[str]) -> list[list[str]]:
    """Words where that is quick, else lines, else the whole."""
    for pattern in (r"\w+|\s+|.", r".+|\n"):
        split = [re.findall(pattern, text) for text in texts]
        if max(map(len, split)) <= _MOST_PIECES:
            return split
    return [[text] for text in texts]


def worth_marking(text: str, other: str) -> bool:
    """Two long texts with few words in common would be all marks, and harder to read than with none."""
    mine, theirs = (set(re.findall(r"\w+", each.lower())) for each in (text, other))
    return len(mine | theirs) <= _FEW_WORDS or 2 * len(mine & theirs) >= min(len(mine), len(theirs))


def differing(text: str, other: str) -> Markup:
    """The text, with what the other one lacks marked."""
    mine, theirs = _pieces([visible(text), visible(other)])
    runs: list[tuple[bool, str]] = []
    for change, start, end, _, _ in SequenceMatcher(str.isspace, mine, theirs, autojunk=False).get_opcodes():
        run = "".join(mine[start:end])
        # A blank between two marked words is marked with them.
        marked = change != "equal" if run.strip() else bool(runs and runs[-1][0])
        runs.append((marked, runs.pop()[1] + run if runs and runs[-1][0] == marked else run))
    return Markup().join(_marked(run) if marked else run for marked, run in runs)


def _marked(run: str) -> Markup:
    words = run.rstrip()
    return Markup("<mark>{}</mark>{}").format(words, run[len(words) :])
