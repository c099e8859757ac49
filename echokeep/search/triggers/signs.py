"""The signs for and against a lesson at a moment. Each is a number near 0 to 1, and `weights.json` weighs them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from echokeep.search.triggers import paths, routine, topics
from echokeep.search.triggers.clues import Clues, Step
from echokeep.search.triggers.command_patterns import Call, has_operands, same_word
from echokeep.search.triggers.lesson import Code, Lesson
from echokeep.search.triggers.paths import Scope
from echokeep.search.triggers.sentences import Side
from echokeep.search.triggers.topics import TOPIC

FOR = (
    "words",  # rare words in common, for the lesson's length
    "best_words",  # the same, as a share of the best lesson's
    "sentence",  # those in one sentence
    "covers_sentence",  # the share of a sentence's words that the moment has
    "covers_moment",  # the share of the moment's words that the lesson has
    "pairs",  # words that follow each other on both sides
    "heading",
    "opening",  # words in the lesson's first sentence
    "forbidden_words",
    "occasion_words",
    "name",  # a name of several words, such as `retryCount`
    "topic",
    "forbidden_topic",
    "occasion_topic",
    "leading_topic",  # in the heading or the first sentence
    "topics_together",  # two in one sentence, such as logging and secrets
    "meaning",  # the cosine
    "best_meaning",  # how far it stands above the others'
    "forbidden_command",
    "forbidden_tool",  # named in plain words
    "occasion_command",
    "same_command",
    "lacks_option",  # the lesson gives this command an option that it does not have here
    "other_tool",  # the lesson names another command for this job
    "forbidden_code",
    "part_of_forbidden_code",
    "same_code",
    "ruled_file",  # the lesson forbids this file, or says what to do when it changes
    "same_file",
    "in_scope",
    "directs",
    "forbids",
    "insists",
    "learned",  # someone saved it after the fact, as feedback or an echo
    "task",  # the moment has many words
)
AGAINST = (
    "heeded",  # the moment does what the lesson asks
    "other_scope",
    "other_activity",  # about git at an edit, or about tests outside them
    "long",
    "only_reads",
    "only_asks",
    "small_change",
    "chatter",
    "slip",
    "many_lessons",
)
Signs = dict[str, float]

# A moment with more words than this shares some with every lesson, so each counts for less.
_FEW_WORDS = 24
_WORKFLOW = frozenset(
    {"#committing", "#commit-messages", "#pushing", "#opening-pull-requests", "#merging", "#reviews", "#issues"}
    | {"#releasing", "#new-branches"}
)


class Reason(NamedTuple):
    """The plainest thing that speaks for a lesson."""

    sign: str
    what: str  # the lesson's command, code or file
    statement: int


@dataclass
class Evidence:
    signs: Signs = field(default_factory=dict)
    reasons: dict[str, Reason] = field(default_factory=dict)

    def note(self, sign: str, strength: float, what: str, statement: int) -> None:
        if strength > self.signs.get(sign, 0):
            self.signs[sign] = strength
            self.reasons[sign] = Reason(sign, what, statement)


def of_moment(clues: Clues, lessons: int) -> Signs:
    """Those that hold for every lesson alike."""
    moment = clues.moment
    signs = {"many_lessons": math.log10(max(lessons, 30) / 100), "task": math.log(min(len(clues.terms), 16) / 8 + 0.1)}
    if moment.kind == "prompt":
        prompt = moment.prompt[:2000]
        signs["only_asks"] = routine.only_asks(prompt)
        signs["small_change"] = routine.is_small_change(prompt)
        signs["chatter"] = routine.is_chatter(prompt)
    elif moment.kind == "failure":
        signs["slip"] = routine.is_slip(clues.gist)
    elif moment.kind == "command":
        signs["only_reads"] = all(step.only_reads for step in clues.steps)
    return signs


def weigh(clues: Clues, rarity: Mapping[str, float], lesson: Lesson, scope: Scope) -> Evidence:
    """`rarity` has each of the moment's terms, from 0 to 1."""
    evidence = Evidence()
    _words(evidence.signs, clues, rarity, lesson)
    if clues.moment.kind in ("command", "failure"):
        for step in clues.steps:
            _command(evidence, step, rarity, lesson)
    _code(evidence, clues, rarity, lesson)
    _files(evidence, clues, lesson)
    signs = evidence.signs
    if scope.included:
        inside = any(map(scope.holds, (*clues.files, *clues.mentioned))) or _names_scope(clues, scope)
        signs["in_scope" if inside else "other_scope"] = 1
    signs["forbids"], signs["insists"] = lesson.forbids, lesson.insists
    signs["long"] = math.log10(max(lesson.size, 10) / 20)
    signs["other_activity"] = _is_for_other_activity(clues, lesson)
    return evidence


def _names_scope(clues: Clues, scope: Scope) -> bool:
    return not clues.files and any(stem in clues.terms for glob in scope.included for stem in paths.last_words(glob))


def _saturated(weights: Iterable[float]) -> float:
    return math.log1p(sum(weights))


def _words(signs: Signs, clues: Clues, rarity: Mapping[str, float], lesson: Lesson) -> None:
    thinned = min(1, math.sqrt(_FEW_WORDS / max(len(clues.terms), 1)))
    shared = {term: rarity[term] * clues.terms[term] * thinned for term in lesson.terms.keys() & clues.terms.keys()}
    words = {term: weight for term, weight in shared.items() if term[0] != TOPIC}
    about = {term: weight for term, weight in shared.items() if term[0] == TOPIC}
    signs["words"] = _saturated(shared.values()) / (0.75 + 0.25 * math.sqrt(lesson.size / 25))
    signs["covers_moment"] = sum(shared.values()) / (
        1 + sum(rarity[term] * share for term, share in clues.terms.items())
    )
    signs["pairs"] = _saturated(min(words.get(a, 0), words.get(b, 0)) for a, b in lesson.pairs & clues.pairs)
    signs["heading"] = _saturated(weight for term, weight in words.items() if term in lesson.heading)
    signs["name"] = max((weight for term, weight in words.items() if term[0] == "_"), default=0)
    signs["topic"] = _saturated(about.values())
    for side, name in ((int(Side.FORBIDDEN), "forbidden"), (int(Side.OCCASION), "occasion")):
        signs[f"{name}_words"] = _saturated(weight for term, weight in words.items() if lesson.terms[term] & side)
        signs[f"{name}_topic"] = _saturated(weight for term, weight in about.items() if lesson.terms[term] & side)
    first = lesson.statements[0].terms if lesson.statements else {}
    signs["opening"] = _saturated(weight for term, weight in words.items() if term in first)
    signs["leading_topic"] = _saturated(
        weight for term, weight in about.items() if term in first or term in lesson.heading
    )
    best = covers = together = 0.0
    directs = any(statement.directs for statement in lesson.statements) / 2
    for statement in lesson.statements:
        if held := statement.terms.keys() & shared.keys():
            weight = sum(shared[term] for term in held)
            covers = max(covers, weight / math.sqrt(len(statement.terms) + 4))
            together = max(together, sum(sorted(about[term] for term in held if term in about)[:-1]))
            if weight > best:
                best, directs = weight, max(statement.directs, min(directs, 0.5))
    signs |= {"sentence": math.log1p(best), "covers_sentence": covers, "topics_together": together, "directs": directs}


def _size(call: Call) -> int:
    return (call.program != "*") + len(call.operands) + len(call.options)


def _is(named: Call, call: Call) -> bool:
    return named.program in ("*", call.program) and has_operands(call, named.operands) and _has_options(named, call)


def _has_options(named: Call, call: Call) -> bool:
    options = call.options | call.written
    return all(any(same_word(wanted.partition("=")[0], option) for option in options) for wanted in named.options)


def _depth(named: Call, call: Call) -> int:
    """How many of their first words two commands share."""
    if named.program != call.program:
        return 0
    pairs = zip(named.operands[:2], call.operands, strict=False)
    return 1 + next((at for at, (a, b) in enumerate(pairs) if a != b), min(len(named.operands[:2]), len(call.operands)))


def _is_same_action(named: Call, call: Call) -> bool:
    """`gh pr create --draft` and `gh pr create`, but not `gh pr view`."""
    verbs = 2 if named.program in ("gh", "glab", "docker", "aws") or named.operands[:1] == ("run",) else 1
    subcommands = [word for word in named.operands[:verbs] if word.replace("-", "").replace(":", "").isalnum()]
    return _depth(named, call) > len(subcommands) and bool(subcommands or not topics.has_subcommands(named.program))


def _command(evidence: Evidence, step: Step, rarity: Mapping[str, float], lesson: Lesson) -> None:
    run = [named for named in lesson.commands if any(_is(named.calls[0], call) for call in step.calls)]
    # The more exact of two spans decides: "never `pytest`, always `uv run pytest`".
    allowed = max((_size(named.calls[0]) for named in run if named.side == Side.REQUIRED), default=0)
    banned = [named for named in run if named.side == Side.FORBIDDEN and _size(named.calls[0]) > allowed]
    for named in banned:
        evidence.note(
            "forbidden_command", 1 if " " in named.text or named.text[0] == "-" else 0.8, named.text, named.statement
        )
    if step.only_reads:
        return
    program = step.calls[0].program
    if not allowed and topics.is_tool(program) and _forbids_in_words(lesson, program):
        evidence.note("forbidden_tool", 1, program, 0)
    heeded = False
    for named in lesson.commands:
        same = [call for call in step.calls if _is_same_action(named.calls[-1], call)]
        if same and named not in banned:
            evidence.note("same_command", 0.5 if named.side == Side.FORBIDDEN else 1, named.text, named.statement)
            if named.side == Side.OCCASION:
                evidence.note("occasion_command", 1, named.text, named.statement)
            elif named.side != Side.FORBIDDEN:
                wrapped = {call.program for call in named.calls} <= {call.program for call in step.calls}
                if wrapped and _has_options(named.calls[-1], same[0]):
                    heeded = True
                else:
                    evidence.note(
                        "lacks_option", 1 if named.side == Side.REQUIRED else 0.5, named.text, named.statement
                    )
        elif named.jobs & step.topics and named.side in (Side.REQUIRED, Side.MENTIONED):
            evidence.note("other_tool", 1 if named.side == Side.REQUIRED else 0.7, named.text, named.statement)
    if heeded and not banned:
        evidence.signs |= {"heeded": 1, "other_tool": 0, "lacks_option": 0}


def _forbids_in_words(lesson: Lesson, program: str) -> bool:
    in_span = any(program in named.text.split() for named in lesson.commands)
    return not in_span and lesson.terms.get(program, 0) & (Side.FORBIDDEN | Side.REQUIRED) == Side.FORBIDDEN


def _holds(text: str, code: Code) -> bool:
    at = 0
    for piece in code.pieces:
        start = text.find(piece, at)
        while start >= 0 and not _stands_alone(text, start, start + len(piece)):
            start = text.find(piece, start + 1)
        if start < 0:
            return False
        at = start + len(piece)
    return True


def _stands_alone(text: str, start: int, end: int) -> bool:
    return not any(0 < at < len(text) and text[at - 1 : at + 1].replace("_", "a").isalnum() for at in (start, end))


def _code(evidence: Evidence, clues: Clues, rarity: Mapping[str, float], lesson: Lesson) -> None:
    wanted = {stem for code in lesson.code if code.side == Side.REQUIRED for stem in code.stems}
    for code in lesson.code:
        held = [stem for stem in code.stems if stem in rarity]
        if code.stems and not held:
            continue
        weight = min(1, 0.15 + sum(rarity[stem] for stem in held) / 1.5) if held else 0.4
        if len("".join(code.pieces)) > 1 and _holds(clues.text, code):
            if code.side == Side.FORBIDDEN and not code.is_example and clues.moment.kind == "edit":
                evidence.note("forbidden_code", weight, code.text, code.statement)
            elif code.side == Side.REQUIRED and clues.moment.kind == "edit":
                evidence.note("heeded", weight, code.text, code.statement)
            else:
                evidence.note("same_code", weight / (1 + code.is_example), code.text, code.statement)
        elif code.side == Side.FORBIDDEN and (telling := set(held) - wanted):
            share = len(held) / len(code.stems) * max(rarity[stem] for stem in telling)
            evidence.note("part_of_forbidden_code", share, code.text, code.statement)
    if "forbidden_code" in evidence.signs:
        evidence.signs.pop("heeded", None)


def _files(evidence: Evidence, clues: Clues, lesson: Lesson) -> None:
    for cited in lesson.files:
        if any(paths.is_cited(cited.glob, path) for path in clues.files):
            exactness = paths.exactness(cited.glob)
            rules = cited.side in (Side.FORBIDDEN, Side.OCCASION)
            evidence.note("ruled_file" if rules else "same_file", exactness, cited.glob, cited.statement)
        elif any(paths.is_cited(cited.glob, path) for path in clues.mentioned):
            evidence.note("same_file", paths.exactness(cited.glob), cited.glob, cited.statement)


def _is_for_other_activity(clues: Clues, lesson: Lesson) -> bool:
    if clues.moment.kind != "edit" or not lesson.statements:
        return False
    leading = lesson.heading.keys() | lesson.statements[0].terms.keys()
    about_tests = "test" in leading and not clues.in_tests
    about_prose = "#prose" in lesson.heading and "#prose" not in clues.terms
    return about_tests or about_prose or not _WORKFLOW.isdisjoint(leading)
