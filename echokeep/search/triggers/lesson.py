"""When a lesson applies, by its text: its words, topics, commands, code and files, each with its side."""

import re
from itertools import pairwise
from typing import NamedTuple

from echokeep.model.rules import STEP
from echokeep.model.triggers import Trigger
from echokeep.search.triggers import topics
from echokeep.search.triggers.command_patterns import Call, call_of
from echokeep.search.triggers.sentences import Part, Sentence, Side, parts_of, sentences, side_of_lead_in
from echokeep.search.triggers.shell import Words, unwrapped
from echokeep.search.triggers.words import NAME, stems

# Characters of a lesson from which triggers are derived.
READ = 8000
# The share of their terms that near-copies have in common. A text with few terms needs its heading.
_SAME, _FEW_TERMS = 0.7, 4
_PLACEHOLDER = re.compile(r"<[^<>]{1,40}>|\[[^\[\]]{1,40}\]|\$\{?\w{1,40}\}?|\"[^\"]{0,200}\"|'[^']{0,200}'|\.{3}|…")
_COMMAND = re.compile(r"(?:[A-Z_]+=\S* )*+(?:[\w./-]*/)?(?:[a-z][\w.+-]*|--?[a-zA-Z][\w=-]*)(?: (?![=:({])|$)")
_BETWEEN_COMMANDS = re.compile(r" (?:&&|\|\|?|;) ")
_GAP = re.compile(r"<[a-z_ -]{1,30}>|\.{3}|…")
_QUOTED = re.compile(r'["“]([^"“”]{3,60})["”]')
_PATH = re.compile(r"[\w.*@{},\[\]/-]+")
_VARIABLE_NAME = re.compile(r"<[^<>/]{1,40}>|\$\{\w{1,40}\}")
_EXTENSIONS = """asset c cc cfg cjs conf cpp cs csproj css csv dart env ex exs go gradle graphql h hpp html ini ipynb
    java js json jsonc jsx kt kts lock md mdc mdx meta mjs mod php plist po prisma proto py pyi rb rs rst scss sh snap
    sql sum svelte svg swift tf toml ts tsx txt vue xml yaml yml zig"""
_FILE = re.compile(rf"(?:\.(?:{'|'.join(_EXTENSIONS.split())})|file|^\.[a-z][\w.-]+|^[A-Z]{{6,}})$")
_BARE_PATH = re.compile(
    r"(?<![\w./*-])(?:(?:[\w.*-]++/)*+[\w*-]++(?:\.\w+)++|(?:[\w.-]++/)++[\w*-]*+|README|CHANGELOG|Makefile|Dockerfile)"
)
_BARE_OPTION = re.compile(r"(?<!\S)--[a-z][\w-]+")
_PROTECTS = re.compile(
    r"(?i)\b(?:never|not|don['’]t|avoid)\W+(?:\w+\W+){0,2}?(?:edit|modif|touch|chang|writ\w+ (?:in)?to)"
    r"|\bleave\b.{1,80}\b(?:alone|untouched)|\b(?:is|are) (?:auto-?)?(?:generated|vendored|read-only|off.limits)"
    r"|nicht (?:bearbeit|änder)|(?:jamais|pas|no|não) (?:modifi|edit)|不要修改|禁止修改|編集しない"
)
_ALTERNATIVES = re.compile(r" (?:or|and|nor|for|in|inside|to get|with|as) |/")
# "Do not add print statements" forbids `print`.
_FILLER = frozenset(
    stems(
        """use add call run write create introduce put leave make directly ever manually new plain bare raw statement
        block keyword tag command code locally yourself again anywhere here just simply existing appear"""
    )
)
_LONGEST_PHRASE = 3
_SHORT = 12
_ORDERS = re.compile(
    r"(?i)(?:^|[:—] )[\W\d]{0,12}(?:add|ask|call|check|confirm|create|define|document|extend|extract|fix|follow|give"
    r"|handle|implement|import|include|keep|let|mark|match|mock|move|name|pass|pin|place|prefix|put|raise|read|record"
    r"|regenerate|register|remove|return|set|split|store|test|treat|update|validate|verify|wrap|write)\b(?![:*/])"
)
_INSISTS = re.compile(r"(?i:\b(?:never|always|must|critical|forbidden|do not|don't|important|mandatory)\b)")


class Named(NamedTuple):
    """A command in a code span, without its placeholders."""

    side: Side
    text: str
    forms: tuple[Words, ...]  # as written, then behind each wrapper
    statement: int

    @property
    def calls(self) -> list[Call]:
        return list(map(call_of, self.forms))

    @property
    def jobs(self) -> frozenset[str]:
        """One word that is only mentioned is more likely a name than a command."""
        return topics.jobs_of(self.forms) if " " in self.text or self.side != Side.MENTIONED else frozenset()


class Code(NamedTuple):
    side: Side
    text: str
    pieces: tuple[str, ...]  # what stands between its gaps, squeezed
    stems: tuple[str, ...]
    statement: int
    is_example: bool


class Cited(NamedTuple):
    side: Side
    glob: str
    statement: int


class Phrase(NamedTuple):
    """What is forbidden in a few plain words."""

    words: tuple[frozenset[str], ...]  # each as its stem and the topics that stand for it
    text: str
    statement: int


class Statement(NamedTuple):
    start: int
    end: int
    terms: dict[str, int]  # each stem and topic, with its sides
    forbids: bool
    insists: bool  # "always", "must", "never"
    directs: bool  # it tells the reader what to do, and does not only describe
    protects: bool  # it says that some files are not to be edited


class Lesson(NamedTuple):
    statements: list[Statement]
    heading: dict[str, int]  # the terms of the nearest heading and the lead-in
    terms: dict[str, int]  # all of them
    pairs: frozenset[tuple[str, str]]
    commands: list[Named]
    code: list[Code]
    files: list[Cited]
    phrases: list[Phrase]
    size: int

    @property
    def is_short(self) -> bool:
        return len(self.statements) == 1 or self.size < _SHORT


def squeezed(code: str) -> str:
    """Without what formatters change: spaces beside punctuation, and the kind of quote."""
    return re.sub(r" (?!\w)|(?<!\w) ", "", " ".join(code.replace("'", '"').split()))


def read_lesson(title: str, content: str, summary: str = "") -> Lesson:
    *above, last = title[:600].split(STEP)
    lead_in = side_of_lead_in(last)
    found = sentences(content[:READ], lead_in)
    heading = Sentence(
        0, 0, [part for name in (*above[1:][-1:], last, summary[:300]) for part in parts_of(name, Side.MENTIONED)]
    )
    lesson = Lesson(
        [], _terms(heading.parts)[0], dict.fromkeys(stems(" ".join(above)), 1), frozenset(), [], [], [], [], 0
    )
    pairs: set[tuple[str, str]] = set()
    size = 0
    for number, sentence in enumerate([*found, heading]):
        terms, said = _terms(sentence.parts)
        for part in sentence.parts:
            _take_spans(lesson, part, number if sentence is not heading else 0, is_example=sentence.is_example)
        for term, sides in terms.items():
            lesson.terms[term] = lesson.terms.get(term, 0) | sides
        pairs.update(pairwise(said))
        size += len(said)
        if sentence is not heading:
            directs = any(part.side & (Side.FORBIDDEN | Side.REQUIRED) for part in sentence.parts)
            orders = not sentence.is_example and bool(_ORDERS.search(content[sentence.start : sentence.end]))
            forbids = any(part.side == Side.FORBIDDEN for part in sentence.parts)
            insists = bool(_INSISTS.search(f"{last} {content[sentence.start : sentence.end]}"))
            protects = bool(_PROTECTS.search(content, sentence.start, sentence.end))
            directs = directs or orders or insists or protects
            lesson.statements.append(
                Statement(sentence.start, sentence.end, terms, forbids, insists, directs, protects)
            )
    return lesson._replace(
        pairs=frozenset(pairs),
        size=size,
    )


def _terms(parts: list[Part]) -> tuple[dict[str, int], list[str]]:
    said: list[str] = []
    sides: list[int] = []
    prose: list[str] = []
    for part in parts:
        new = stems(f"`{part.text}`" if part.is_code else part.text)
        said += new
        sides += [int(part.side)] * len(new)
        # `wait_with_timeout` is a name, and no lesson on timeouts.
        is_name = part.is_code and (part.text.endswith("/") or any(stem[0] == NAME for stem in new))
        prose += [""] * len(new) if is_name else new
    terms: dict[str, int] = {}
    for at, term in (*enumerate(said), *topics.in_words(prose)):
        terms[term] = terms.get(term, 0) | sides[at]
    return terms, said


def _take_spans(lesson: Lesson, part: Part, statement: int, *, is_example: bool) -> None:
    side, text = part.side, part.text
    if not part.is_code:
        if side == Side.FORBIDDEN:
            quoted = (squeezed(words) for words in _QUOTED.findall(text))
            lesson.code.extend(
                Code(side, each, (each,), tuple(stems(each)), statement, False) for each in quoted if each
            )
            lesson.phrases.extend(filter(None, (_phrase(each, statement) for each in _ALTERNATIVES.split(text))))
        names = (name for name in _BARE_PATH.findall(text) if "/" in name or _FILE.search(name))
        lesson.files.extend(Cited(side, _glob(name), statement) for name in names)
        bare = (*topics.commands_in(text), *(_BARE_OPTION.findall(text) if "--" in text else ()))
        lesson.commands.extend(filter(None, (_named(side, written, statement) for written in bare)))
        return
    if side == Side.FORBIDDEN and text.isalpha() and not is_example and not topics.is_tool(text):
        lesson.phrases.extend(filter(None, [_phrase(f"`{text}`", statement)]))
    path = _VARIABLE_NAME.sub("*", text)
    if _PATH.fullmatch(path) and (_FILE.search(path) or "/" in path[1:]):
        lesson.files.append(Cited(side, _glob(path), statement))
    if _COMMAND.match(text):
        for written in _BETWEEN_COMMANDS.split(text):
            if named := _named(side, written, statement):
                lesson.commands.append(named)
    if pieces := tuple(filter(None, (squeezed(piece) for piece in _GAP.split(text.replace("()", "(…"))))):
        lesson.code.append(Code(side, text, pieces, tuple(stems(text)), statement, is_example))


def _phrase(text: str, statement: int) -> Phrase | None:
    said = stems(text)
    meant = [at for at, stem in enumerate(said) if stem not in _FILLER and stem[0] != NAME]
    if not 0 < len(meant) <= _LONGEST_PHRASE:
        return None
    about = list(topics.in_words(said))
    words = tuple(frozenset({said[at], *(topic for start, topic in about if start == at)}) for at in meant)
    return Phrase(words, text.strip(" .*_-`\n"), statement)


def _glob(path: str) -> str:
    """A lesson may cite a file from any folder, or only by how its name ends."""
    path = path.removeprefix("./").strip("/")
    if path.startswith(".") and "/" not in path:
        return f"*{path}"
    return f"{path}*" if path.isupper() and "." not in path else path


def _named(side: Side, written: str, statement: int) -> Named | None:
    words = _PLACEHOLDER.sub(" ", written).split()
    while words and "=" in words[0] and not words[0].startswith("-"):
        words.pop(0)
    if not words:
        return None
    forms = unwrapped(["*", *words] if words[0].startswith("-") else words)
    return Named(side, " ".join(words), forms, statement)


def forbidden_commands(content: str) -> list[Trigger]:
    """Those that the text forbids outright. One word in a code span could as well be a name, unless it is a tool's."""
    lesson = read_lesson("", content)
    allowed = {named.text for named in lesson.commands if named.side == Side.REQUIRED}
    return [
        Trigger("command", named.text)
        for named in {named.text: named for named in lesson.commands if named.side == Side.FORBIDDEN}.values()
        if named.text not in allowed
        and (" " in named.text or named.text.startswith("--") or topics.is_tool(named.text))
    ]


def says_the_same(one: Lesson, other: Lesson) -> bool:
    """Nearly the same words, with the same things forbidden: "A, not B" is no copy of "B, not A"."""
    mine, theirs = ({term for statement in each.statements for term in statement.terms} for each in (one, other))
    if min(len(mine), len(theirs)) < _FEW_TERMS:
        mine, theirs = mine | one.heading.keys(), theirs | other.heading.keys()
    shared = mine & theirs
    if len(shared) < _SAME * len(mine | theirs) or not shared:
        return False
    swapped = [any(code.stems and not shared.issuperset(code.stems) for code in each.code) for each in (one, other)]
    sides = ({one.terms[term], other.terms[term]} for term in shared)
    opposed = {int(Side.FORBIDDEN), int(Side.REQUIRED)} in sides
    forbid = [any(statement.forbids for statement in each.statements) for each in (one, other)]
    return not all(swapped) and not opposed and forbid[0] == forbid[1]
