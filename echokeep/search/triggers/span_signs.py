"""The signs that come from the commands, code and files which a lesson names."""

import re
from collections.abc import Mapping
from itertools import takewhile

from echokeep.search.triggers import paths, routine, topics
from echokeep.search.triggers.clues import Clues, Step
from echokeep.search.triggers.command_patterns import Call, call_of, has_operands, same_word
from echokeep.search.triggers.evidence import FOR, Evidence
from echokeep.search.triggers.lesson import Code, Lesson, Named
from echokeep.search.triggers.sentences import Side
from echokeep.search.triggers.shell import Command, Words
from echokeep.search.triggers.words import COMMON, stems

_VERB = re.compile(r"[a-z][\w:-]*")
# Programs that only read, and whose names are no everyday words.
_REPLACEABLE = ("grep", "sed", "awk", "ls")
_TWO_VERBS = ("gh", "glab", "docker", "aws")


def note_spans(evidence: Evidence, clues: Clues, weights: Mapping[str, float], lesson: Lesson) -> None:
    for step in clues.steps:
        _note_command(evidence, step, lesson)
    _note_code(evidence, clues, weights, lesson)
    _note_phrases(evidence, clues, lesson)
    _note_files(evidence, clues, lesson)
    signs = evidence.signs
    if clues.moment.kind == "failure":
        # The error says what went wrong, and the command was told its lessons before it ran.
        signs |= {sign: signs[sign] / 3 for sign in ("other_tool", "occasion_command") if sign in signs}
    # What fails although it was done by the book may need the book all the more.
    if clues.moment.kind == "failure" or signs.keys() & {"forbidden_command", "forbidden_code", "occasion_command"}:
        signs.pop("heeded", None)
    if "heeded" in signs and clues.moment.kind == "command":
        signs["nothing_more"] = lesson.is_short
        # What it forbids and what it asks for are the same job, and share words.
        signs |= {"forbidden_words": 0, "forbidden_topic": 0, "covers_forbidden": 0, "forbidden_phrase": 0}
    if signs.keys() & {"forbidden_command", "forbidden_code", "forbidden_tool", "rival_tool", "ruled_file"}:
        # The lesson names this very act, so it does not matter how few other words it shares.
        for sign in ("half_forbidden", "one_word", "only_asides"):
            signs.pop(sign, None)
    elif "forbidden_phrase" in signs or "same_program" in signs:
        signs.pop("one_word", None)
    elif lesson.is_short and clues.moment.kind in ("command", "edit"):
        protects = bool(lesson.files) and any(statement.protects for statement in lesson.statements)
        signs["other_file"] = protects and "same_file" not in signs
        other_command = ("other_action", "other_language", "half_forbidden")
        settled = ("other_file", "heeded", *other_command * (clues.moment.kind == "command"))
        if any(signs.get(sign, 0) > 0.5 for sign in settled) and "occasion_command" not in signs:
            # A short rule says exactly what it is about. If this is not it, shared words mean little.
            signs |= {sign: signs[sign] / 2 for sign in FOR if sign in signs}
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
    if step.only_reads:
        # `git stash list` is not what "never `git stash`" means.
        banned = [named for named in banned if routine.only_reads(Command(named.forms))]
    for named in banned:
        is_exact = " " in named.text or named.text.startswith("--")
        evidence.note("forbidden_command", 1 if is_exact else 0.7, named.text, named.statement)
    program = step.calls[0].program
    if step.only_reads:
        if program in _REPLACEABLE and any(phrase.text.lower() == program for phrase in lesson.phrases):
            evidence.note("forbidden_command", 1, program, 0)
        return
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
    if not (banned or any(sign for sign, _ in notes)):
        _note_program(evidence, step, lesson, related)
    for sign, named in notes:
        if sign == "occasion_command" or (sign and (sign == "heeded") == heeded):
            evidence.note(sign, 0.6 if named.side == Side.MENTIONED and not heeded else 1, named.text, named.statement)


def _note_program(evidence: Evidence, step: Step, lesson: Lesson, related: list[Named]) -> None:
    """For a lesson that gives no command like this one."""
    program = step.calls[0].program
    word = "".join(stems(program)[-1:])
    options = [named for named in related if named.forms[0][0] == "*" and named.side == Side.REQUIRED]
    for named in options:
        if any(_has_options(named.calls[0], call) for call in step.calls):
            evidence.note("heeded", 1, named.text, named.statement)
        elif lesson.terms.keys() >= set(stems(step.action)[-1:]) or (lesson.is_short and word in lesson.terms):
            evidence.note("needs_option", 1, named.text, named.statement)
    if any(named.forms[0][0] != "*" for named in related):
        evidence.signs["other_action"] = any(" " in named.text for named in related)
    elif lesson.is_short and not lesson.commands and program not in ("git", "gh") and word in lesson.terms:
        chosen = (stems(part)[:1] for part in ("use", "prefer"))
        if any((*verb, word) in lesson.pairs for verb in chosen) and lesson.terms[word] & Side.REQUIRED:
            evidence.note("heeded", 1, program, 0)
        elif lesson.terms[word] & (Side.REQUIRED | Side.FORBIDDEN) and word not in COMMON:
            evidence.note("same_program", 1, program, 0)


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
    if not is_wrapped and named.side == Side.REQUIRED:
        return "needs_option", named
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


def _note_phrases(evidence: Evidence, clues: Clues, lesson: Lesson) -> None:
    if not lesson.phrases:
        return
    is_code = clues.moment.kind == "command" or (clues.moment.kind == "edit" and "#prose" not in clues.terms)
    for words, text, statement in lesson.phrases:
        if all(not word.isdisjoint(clues.done) for word in words):
            # One word alone says much in code that a short rule is about, and little in a sentence.
            strength = 1 if len(words) > 1 else 0.8 if is_code and lesson.is_short else 0.2
            evidence.note("forbidden_phrase", strength if is_code else strength / 2, text, statement)
    if lesson.is_short and "forbidden_phrase" not in evidence.signs:
        evidence.signs["half_forbidden"] = any(
            not word.isdisjoint(clues.done) for phrase in lesson.phrases for word in phrase.words
        )


def _note_files(evidence: Evidence, clues: Clues, lesson: Lesson) -> None:
    protecting = [number for number, statement in enumerate(lesson.statements) if statement.protects]
    for number in protecting if not lesson.files else ():
        terms = lesson.statements[number].terms
        for folder in (folder for path in clues.files for folder in path.split("/")[:-1]):
            if all(terms.get(stem, 0) & Side.FORBIDDEN and stem not in COMMON for stem in stems(folder) or [""]):
                evidence.note("ruled_file", 0.5, folder, number)
    for side, glob, statement in lesson.files:
        if any(paths.is_cited(glob, path) for path in clues.files):
            if statement in protecting and side != Side.REQUIRED and paths.exactness(glob) > 0.4:
                evidence.note("ruled_file", 1 if side == Side.FORBIDDEN or lesson.is_short else 0.7, glob, statement)
            rules = side in (Side.FORBIDDEN, Side.OCCASION)
        elif any(paths.is_cited(glob, path) for path in clues.mentioned):
            rules = side == Side.FORBIDDEN and bool(lesson.terms.get("read", 0) & Side.FORBIDDEN)
        else:
            continue
        evidence.note("ruled_file" if rules else "same_file", paths.exactness(glob), glob, statement)
