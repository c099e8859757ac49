"""Why a lesson fits, in plain words and as a trigger that can be marked wrong."""

from collections.abc import Mapping
from typing import NamedTuple

from echokeep.model.triggers import MAX_PATTERN, Trigger, TriggerKind
from echokeep.search.triggers import topics
from echokeep.search.triggers.candidates import Candidate
from echokeep.search.triggers.clues import Clues
from echokeep.search.triggers.evidence import Signs
from echokeep.search.triggers.lesson import READ
from echokeep.search.triggers.words import spellings

# The plainest first.
_SAYINGS = {
    "forbidden_command": "it forbids `{}`",
    "forbidden_tool": "it forbids `{}`",
    "forbidden_code": "it forbids `{}`",
    "forbidden_phrase": "it forbids “{}”",
    "needs_option": "it asks for `{}`",
    "rival_tool": "it asks for `{}`",
    "occasion_command": "it says what goes with `{}`",
    "ruled_file": "it has a rule for `{}`",
    "lacks_option": "it asks for `{}`",
    "other_tool": "it names `{}` for this job",
    "same_file": "it cites `{}`",
    "same_code": "it names `{}`",
}
_AGAINST = {
    "only_reads": "the command only reads",
    "only_asks": "the prompt only asks a question",
    "small_change": "the change is a small one",
    "chatter": "the prompt names no task",
    "slip": "the error looks like a slip",
    "own_bug": "the error looks like an everyday bug",
    "heeded": "this already does what it asks",
    "half_forbidden": "this is only a part of what it forbids",
    "other_action": "it is about another command",
    "other_scope": "it is for other files",
    "other_occasion": "it is for another occasion",
    "other_activity": "it is about other work",
}
_CLEAR = 0.5
_SIMILAR = "(similar wording)"


class Why(NamedTuple):
    words: str
    trigger: Trigger
    statement: int | None


def why(clues: Clues, weights: Mapping[str, float], candidate: Candidate) -> Why:
    row, lesson, evidence = candidate
    moment = clues.moment
    shared = sorted(filter(lesson.terms.__contains__, weights), key=lambda term: (-weights[term], term))
    # In the lesson's own spelling: this is recorded, and a prompt is not.
    written = spellings(f"{row.title} {row.content[:READ]}")
    words = list(dict.fromkeys(written[term] for term in shared if term in written))[:3]
    about = [topics.in_plain_words(term) for term in shared if term.startswith(topics.TOPIC)][:2]
    reason = next((evidence.reasons[sign] for sign in _SAYINGS if evidence.signs.get(sign, 0) >= _CLEAR), None)
    if reason:
        saying = _SAYINGS[reason.sign].format(reason.what[:80])
    else:
        listed = f"shares the word{'s' * (len(words) > 1)} {', '.join(f'`{word}`' for word in words)}"
        parts = [f"is about {' and '.join(about)}"] * bool(about) + [listed] * bool(words)
        saying = f"it {', and '.join(parts)}" if parts else "it is close in meaning"

    kind: TriggerKind
    if moment.kind == "command":
        forbidden = reason and reason.sign == "forbidden_command"
        kind, pattern = "command", reason.what if reason and forbidden else _action(clues, candidate)
    elif clues.files and moment.kind != "failure" and not (reason and reason.sign.endswith("code")):
        kind, pattern = "path", clues.files[0]
    else:
        kind = "prompt" if moment.kind == "prompt" else "error" if moment.kind == "failure" else "text"
        pattern = reason.what if reason else next(iter(words), _SIMILAR)
    return Why(
        saying, Trigger(kind, " ".join(pattern[:MAX_PATTERN].split()) or "*"), reason.statement if reason else None
    )


def _action(clues: Clues, candidate: Candidate) -> str:
    """The program and subcommand of the step that has most to do with the lesson."""
    terms = candidate.lesson.terms
    if not clues.steps:
        return ""
    step = max(
        clues.steps, key=lambda step: (not step.only_reads, len(terms.keys() & {*step.topics, *spellings(step.action)}))
    )
    return step.action


def against(signs: Signs) -> str:
    """Why a narrow miss is one."""
    found = (saying for sign, saying in _AGAINST.items() if signs.get(sign, 0) >= _CLEAR)
    return next(found, "that is too little")
