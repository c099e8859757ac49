"""The signs that come from the commands, code and files which a lesson names."""

import re
from collections.abc import Mapping
from itertools import takewhile

from echokeep.search.triggers import paths, topics
from echokeep.search.triggers.clues import Clues, Step
from echokeep.search.triggers.command_patterns import Call, call_of, has_operands, same_word
from echokeep.search.triggers.evidence import Evidence
from echokeep.search.triggers.lesson import Code, Lesson, Named
from echokeep.search.triggers.sentences import Side
from echokeep.search.triggers.shell import Words
from echokeep.search.triggers.words import stems

_SHORT = 12
_VERB = re.compile(r"[a-z][\w:-]*")
_TWO_VERBS = ("gh", "glab", "docker", "aws")


def note_spans(evidence: Evidence, clues: Clues, weights: Mapping[str, float], lesson: Lesson) -> None:
    for step in clues.steps:
        _note_command(evidence, step, lesson)
    _note_code(evidence, clues, weights, lesson)
    _note_files(evidence, clues, lesson)
    signs = evidence.signs
    # What fails although it was done by the book may need the book all the more.
    if clues.moment.kind == "failure" or signs.keys() & {"forbidden_command", "forbidden_code", "occasion_command"}:
        signs.pop("heeded", None)
    if "heeded" in signs and clues.moment.kind == "command":
        signs["nothing_more"] = len(lesson.statements) == 1 or lesson.size < _SHORT
        # What it forbids and what it asks for are the same job, and share words.
        signs |= {"forbidden_words": 0, "forbidden_topic": 0, "covers_forbidden": 0}
    if clues.moment.kind == "command" and signs.keys() & {"forbidden_command", "ruled_file"}:
        signs["only_reads"] = 0


def _size(call: Call) -> int:
    return (call.program != "*") + len(call.operands) + len(call.options)


def _is(named: Call, call: Call) -> bool:
    return named.program in ("*", call.program) and has_operands(call, named.operands) and _has_options(named, call)


def _has_options(named: Call, call: Call) -> bool:
    options = call.options | call.written
    return all(any(same_word(wanted.partition("=")[0], option) for option in options) for wanted in named.options)


def _is_same_action(named: Words, call: Call) -> bool:
    """`gh pr create --draft` and `gh pr create`, but not `gh pr view`."""
    if named[0] != call.program:
        return False
    most = 2 if named[0] in _TWO_VERBS or named[1:2] == ("run",) else 1
    verbs = call_of((named[0], *takewhile(_VERB.fullmatch, named[1 : 1 + most]))).operands
    return verbs == call.operands[: len(verbs)] and bool(verbs or not topics.has_subcommands(named[0]))


def _note_command(evidence: Evidence, step: Step, lesson: Lesson) -> None:
    programs = {"*", *(call.program for call in step.calls)}
    related = [named for named in lesson.commands if named.forms[0][0] in programs]
    run = [named for named in related if any(_is(named.calls[0], call) for call in step.calls)]
    # The more exact of two spans decides: "never `pytest`, always `uv run pytest`".
    allowed = max((_size(named.calls[0]) for named in run if named.side == Side.REQUIRED), default=0)
    banned = [named for named in run if named.side == Side.FORBIDDEN and _size(named.calls[0]) > allowed]
    for named in banned:
        is_exact = " " in named.text or named.text.startswith("--")
        evidence.note("forbidden_command", 1 if is_exact else 0.7, named.text, named.statement)
    if step.only_reads:
        return
    program = step.calls[0].program
    ours, its = topics.languages(programs), topics.languages(named.forms[0][0] for named in lesson.commands)
    if ours and its and not ours & its:
        evidence.signs["other_language"] = 1
        return
    if not allowed and topics.is_tool(program) and _forbids_in_words(lesson, program):
        evidence.note("forbidden_tool", 1, program, 0)
    if rival := _required_rival(lesson, program):
        evidence.note("rival_tool", 1, rival, 0)
    # One command that is as the lesson has it answers for all its other ways to say it.
    notes = [_against(named, step, lesson) for named in lesson.commands if named.side != Side.FORBIDDEN]
    heeded = not banned and any(sign == "heeded" for sign, _ in notes)
    for sign, named in notes:
        if sign == "occasion_command" or (sign and (sign == "heeded") == heeded):
            evidence.note(sign, 0.6 if named.side == Side.MENTIONED and not heeded else 1, named.text, named.statement)


def _against(named: Named, step: Step, lesson: Lesson) -> tuple[str, Named]:
    """The sign, if any, that holding a lesson's command against this one gives."""
    same = next((call for call in step.calls if _is_same_action(named.forms[-1], call)), None)
    if named.side == Side.OCCASION:
        return "occasion_command" if same else "", named
    if not same:
        return "other_tool" if step.topics and named.jobs & step.topics else "", named
    is_wrapped = {call.program for call in named.calls} <= {call.program for call in step.calls}
    # `pytest -n auto` is one way to run the tests, and `git push -u` is the way to push.
    any_options = bool(named.jobs) and not any(each.insists for each in lesson.statements[named.statement :][:1])
    return "heeded" if is_wrapped and (any_options or _has_options(named.calls[-1], same)) else "lacks_option", named


def _forbids_in_words(lesson: Lesson, program: str) -> bool:
    forbidden = lesson.terms.get(program, 0) & (Side.FORBIDDEN | Side.REQUIRED) == Side.FORBIDDEN
    return forbidden and not any(program in named.text.split() for named in lesson.commands)


def _required_rival(lesson: Lesson, program: str) -> str:
    """The tool that a lesson such as "Always use pnpm" chooses over this one."""
    if lesson.terms.get(stems(program)[0] if topics.rivals(program) else "", 0) & ~Side.FORBIDDEN:
        return ""
    # With arguments, it is a command for one job and no choice of a tool.
    in_commands = {named.forms[0][0] for named in lesson.commands if " " in named.text}
    chosen = (rival for rival in topics.rivals(program) if lesson.terms.get(stems(rival)[0], 0) & Side.REQUIRED)
    return next((rival for rival in chosen if rival not in in_commands), "")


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


def _note_code(evidence: Evidence, clues: Clues, weights: Mapping[str, float], lesson: Lesson) -> None:
    is_edit = clues.moment.kind == "edit"
    for code in lesson.code:
        if (
            not all(map(weights.__contains__, code.stems))
            or len("".join(code.pieces)) < 2
            or not _holds(clues.text, code)
        ):
            continue
        weight = min(1, 0.15 + sum(weights[stem] for stem in code.stems) / 1.5) if code.stems else 0.4
        if is_edit and code.side == Side.FORBIDDEN and not code.is_example:
            # `token` may be a word like any other, and `.only` is not.
            is_word = code.text.isalpha() and code.text.islower()
            weight = 0 if topics.is_tool(code.text) else weight / 3 if is_word else max(weight, 0.8)
            evidence.note("forbidden_code", weight, code.text, code.statement)
        elif is_edit and code.side == Side.REQUIRED:
            evidence.note("heeded", weight, code.text, code.statement)
        else:
            evidence.note("same_code", weight / (1 + code.is_example), code.text, code.statement)


def _note_files(evidence: Evidence, clues: Clues, lesson: Lesson) -> None:
    for side, glob, statement in lesson.files:
        if any(paths.is_cited(glob, path) for path in clues.files):
            rules = side in (Side.FORBIDDEN, Side.OCCASION)
        elif any(paths.is_cited(glob, path) for path in clues.mentioned):
            rules = side == Side.FORBIDDEN and bool(lesson.terms.get("read", 0) & Side.FORBIDDEN)
        else:
            continue
        evidence.note("ruled_file" if rules else "same_file", paths.exactness(glob), glob, statement)
