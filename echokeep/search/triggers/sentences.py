"""A lesson's text in sentences, and each sentence in parts: what it forbids, what it requires, and when."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple


class Side(IntEnum):
    """Bits, so that a word can be on several."""

    MENTIONED = 1
    FORBIDDEN = 2
    REQUIRED = 4
    OCCASION = 8  # "before committing", "when you edit `schema.sql`"


class Part(NamedTuple):
    side: Side
    text: str
    is_code: bool = False


class Sentence(NamedTuple):
    start: int
    end: int
    parts: list[Part]
    is_example: bool = False  # a line of a code block


_FENCE = re.compile(r"[ \t>]*+(?:```|~~~)")
_STARTS_A_BLOCK = re.compile(r"[ \t>]*+(?:[-*+] |\d{1,3}[.)] |#|\||\*\*|$)")
_SPAN = r"``(?:[^`]|`(?!`)){1,300}+``|`[^`]{1,300}+`"
_SENTENCE_END = re.compile(rf"{_SPAN}|(?P<end>(?<!e\.g)(?<!i\.e)(?<!\bvs)(?<!\.\.)[.!?][*_\")]{{0,3}}\s++|[。！？])")
_CUE = re.compile(
    rf"""(?<![a-z](?=[a-z]))(?![ ][a-z])(?:  # most places are ruled out at once
     (?P<code>{_SPAN})
    |(?P<link>\]\([^()\s]{{1,300}}\)|https?://\S{{1,300}})
    |(?P<pause>[,,])|(?P<colon>:(?=[\s*]))|(?P<stop>[;—–|→；]|\s--?\s|\s->\s)|(?P<opening>\()|(?P<closing>\))
    |(?P<forbid_sign>[❌🚫⛔]|不要|不得|不能|请勿|别用)
    |(?P<either_way>禁止|しない|ないで|使わない|금지|마세요|\b(?:nicht|niemals|verboten)\b)
    |(?P<require_sign>[✅]|必须|必ず)
    |\b(?:
      (?P<remember>(?:don['’]t|do\ not|never)\ forget)
     |(?P<verdict>(?:is|are)\W{{1,4}}(?:strictly\ )?(?:forbidden|prohibited|banned|disallowed|deprecated|discouraged
        |wrong|unsafe|broken|out\b|(?:not|never)\W{{1,4}}(?:allowed|permitted|supported|acceptable|stored|used))
       |(?:must|should|may|can)\ ?(?:not|never)\W{{1,4}}be|(?:does|do|will|did)(?:\ not|n['’]t)\ (?:work|exist)
       |won['’]t\ work|will\ (?:fail|break)|fails|breaks|silently|skips|loses|wipes|corrupts|destroys)
     |(?P<forbid>never|don['’]t|do\ not|(?:must|should|may)(?:\ not|n['’]t)|avoid(?:ing)?|forbidden|prohibited|banned
       |disallowed|cannot|rejects?|instead\ of|rather\ than|in\ place\ of|anti-?patterns?
       |we\ dropped|no\ longer\ use|stopped\ using|stay\ away\ from|refrain\ from
       |keine?|nunca|jamás|jamais|não|evit[ae]r?|никогда|нельзя|не)
     |(?P<negate>no|not)(?![-/])
     |(?P<over>over)|(?P<without>without)
     |(?P<occasion>before|after|when(?:ever)?|if|while|prior\ to|(?:for|on)\ (?:any|every|each|all|new))
     |(?P<aside>unless|except|outside|because|since|but|so|otherwise|which)
     |(?P<require>always|must|should|use|prefer|run|only|ensure|make\ sure|requires?|required|(?:needs?|ha(?:s|ve))\ to
       |instead|immer|siempre|sempre|toujours|usa|verwende|utilise[rz]?|всегда|используй(?:те)?)
    )\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_BAD_EXAMPLE = re.compile(r"(?i)\b(?:bad|wrong|avoid|incorrect|don['’]t|do not|never|anti-?pattern)\b|[❌✗]")
_GOOD_EXAMPLE = re.compile(r"(?i)\b(?:good|correct|right|prefer(?:red)?|better|instead|do:)|[✅✓]")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|--)\s")


def sentences(text: str, side: Side = Side.MENTIONED) -> list[Sentence]:
    """`side` is that of what leads into the text, such as "Never do these:"."""
    found: list[Sentence] = []
    example_side = lead_in = side
    for start, end, is_code in _blocks(text):
        if is_code:
            parts, example_side = _example(text[start:end].strip(), example_side)
            found.append(Sentence(start, end, parts, is_example=True))
            continue
        ends = [cut.end() for cut in _SENTENCE_END.finditer(text, start, end) if cut["end"]]
        is_item = text[start:end].lstrip()[:1] in "-*+123456789" and not text[start:end].lstrip().startswith("**")
        side = lead_in if is_item or not found else Side.MENTIONED
        for first, last in zip([start, *ends], [*ends, end], strict=True):
            if any(map(str.isalpha, text[first:last])):
                found.append(Sentence(first, last, parts_of(text[first:last], side)))
                side = Side.MENTIONED
        introduces = found and text[start:end].rstrip("*_ \n").endswith(":")
        example_side = side_of_lead_in(text[found[-1].start : end]) if introduces else Side.MENTIONED
        lead_in = example_side if introduces else lead_in if is_item else Side.MENTIONED
    return found


def side_of_lead_in(text: str) -> Side:
    """The side of what a heading or a line that ends in a colon introduces."""
    bad, good = _BAD_EXAMPLE.search(text), _GOOD_EXAMPLE.search(text)
    if bad and not good and len(text.split()) <= 6:
        return Side.FORBIDDEN
    requires = any(part.side == Side.REQUIRED for part in parts_of(text + " x", Side.MENTIONED))
    return Side.REQUIRED if requires or (good and not bad) else Side.MENTIONED


def _blocks(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each paragraph, list item and line of code: its start, its end, and whether it is code."""
    start = at = 0
    fenced = False
    for line in text.split("\n"):
        is_fence = bool(_FENCE.match(line))
        if fenced or is_fence or _STARTS_A_BLOCK.match(line):
            if text[start:at].strip():
                yield start, at - 1, False
            start = at + len(line) + 1 if fenced or is_fence or not line.strip() else at
        if fenced and not is_fence and line.strip():
            yield at, at + len(line), True
        fenced ^= is_fence
        at += len(line) + 1
    if text[start:].strip():
        yield start, len(text), False


def _example(line: str, side: Side) -> tuple[list[Part], Side]:
    """A comment such as `# Bad` says what its line is or, on a line of its own, what the next ones are."""
    code, comment = (*_COMMENT.split(line, maxsplit=1), "")[:2]
    own = (
        Side.FORBIDDEN
        if _BAD_EXAMPLE.search(comment[:24])
        else Side.REQUIRED
        if _GOOD_EXAMPLE.search(comment[:24])
        else side
    )
    parts = [Part(own, code.removeprefix("$ ").strip(), is_code=True)] if code.strip() else []
    return [*parts, *parts_of(comment, Side.MENTIONED)], side if code.strip() else own


def parts_of(sentence: str, side: Side) -> list[Part]:
    parts: list[Part] = []
    at = clause = cued = 0  # where the text, the clause's parts and the last cue's parts start
    paused = prefers = False
    outside = side
    for cue in _CUE.finditer(sentence):
        if any(map(str.isalnum, between := sentence[at : cue.start()])):
            parts.append(Part(side, between))
            paused = paused and between.strip() in ("and", "then")
        at, before = cue.end(), side
        match cue.lastgroup:
            case "code":
                parts.append(Part(side, " ".join(cue[0].strip("`").split()), is_code=True))
                paused = False
            case "pause":
                side, paused = Side.MENTIONED if side == Side.OCCASION else side, True
            case "colon" if len(parts) > cued:
                # "Never log secrets: tokens, keys" goes on, and "Never pip: use uv" does not.
                side, paused = Side.MENTIONED if side == Side.OCCASION else side, True
            case "stop" | "aside":
                side, clause = Side.MENTIONED, len(parts)
            case "opening":
                outside, paused = side, True
            case "closing":
                side = outside
            case "verdict":
                parts[clause:] = [part._replace(side=Side.FORBIDDEN) for part in parts[clause:]]
                parts.append(Part(Side.MENTIONED, cue[0]))
                side = Side.MENTIONED
            case "either_way":
                # These languages may say what is forbidden before the "not".
                parts[clause:] = [part._replace(side=Side.FORBIDDEN) for part in parts[clause:]]
                side, paused = Side.FORBIDDEN, False
            case "forbid" | "forbid_sign":
                side, paused = Side.FORBIDDEN, False
            case "negate" if not _describes(sentence[max(cue.start() - 8, 0) : cue.start()]):
                side, paused = Side.FORBIDDEN, False
            case "over" if prefers:
                side = Side.FORBIDDEN
            case "without" if side == Side.FORBIDDEN:
                side = Side.REQUIRED
            case "occasion":
                side = Side.OCCASION
            case "remember" | "require_sign":
                side = Side.REQUIRED
            case "require" if paused or side in (Side.MENTIONED, Side.REQUIRED):
                side, prefers = Side.REQUIRED, prefers or cue[0].lower() in ("prefer", "use")
        if cue.lastgroup in ("require", "aside", "over"):
            parts.append(Part(side, cue[0]))
        cued = len(parts) if side != before else cued
    return [*parts, Part(side, sentence[at:])] if any(map(str.isalnum, sentence[at:])) else parts


def _describes(before: str) -> bool:
    """ "It is not cached" forbids nothing."""
    return before.rstrip("*_ ").endswith((" is", " are", " was", " does", " did", " will", " has", " have", " with"))
