"""The line of a failed command's output that a lesson could be about, and when two such lines say the same."""

import re

_LINE_CHARACTERS = 200
# Lines at each end of a long output that are looked at.
_LINES = 150
# Something is missing from the machine or the checkout, which is worth a lesson even in a test run.
_SETUP = re.compile(
    r"command not found|: not found$|No module named|Cannot find (?:module|package)|executable file not found"
    r"|[Cc]onnection refused|ECONNREFUSED|[Aa]ddress already in use|EADDRINUSE|externally-managed-environment"
    r"|Cannot connect to the Docker|error while loading shared libraries"
    r"|\b[A-Z][A-Z_]{3,}\b.{0,25}(?:not set|must be set)"
)
_RED_TEST = re.compile(
    r"^\W*(?:FAIL(?:ED|URES?)?|not ok)\b|AssertionError|AssertionFailed"
    r"|\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?)\b"
    r"|test result: FAILED|\.\.\. FAILED$|Failures: [1-9]|^E +assert\b|^\s*[●✕] |\(fail\)|^[#ℹ] fail [1-9]"
)
_EXPECTATION = re.compile(r"assert|expect|\bwant\b|\bgot\b", re.IGNORECASE)
_ERROR = re.compile(
    r"error|exception|fatal|panic|fail(?:ed|ure)|cannot|can't|could ?n[o']t|unable to|denied|refus|rejected|missing"
    r"|not (?:found|installed|set|allowed|permitted|supported|formatted|a )|no such|unknown|unrecognized|invalid"
    r"|undefined|needs? |requires?\b|must |out of date|\bERR",
    re.IGNORECASE,
)
# A runner's word that a task failed, which is the same whatever went wrong inside it.
_TASK_FAILED = re.compile(r"^make.*\*\*\* \[|task failed|Failed to run task|[Rr]ecipe .* failed")
_GENERIC = re.compile(
    rf"{_TASK_FAILED.pattern}|exit(?:ed)?(?: with)?(?: non-zero)? (?:status|code)|ELIFECYCLE|^Traceback"
    r"|^\W*(?:found )?\d+ (?:errors?|issues?|problems?)|could not compile|aborting due to|^\W*build failed|^\W*warn"
    r"|complete log of this run|^npm (?:ERR!|error)(?: code \w+)?$|^(?:\[[\w:-]+\] )?[$>+] |^\W*(?:error|failed)\W*$"
    r"|^\(empty\)$|^\(no output\)$",
    re.IGNORECASE,
)
# The client's own, and those of looking around.
_TEACHES_NOTHING = re.compile(
    r"(?:Command (?:timed out|was |failed|aborted)|InputValidationError|Interrupted|Error: No such tool"
    r"|(?:ls|cat|head|tail|grep|rg|find|sed|wc|stat|which): |\S*(?:sh|\(eval\)):(?: line )?(?:\d+:)? ?cd:)"
)
_SHELL = re.compile(r"^(?:\S*/)?(?:bash|zsh|sh|dash|\(eval\)):(?: line )? ?(?:\d+:)? ?|^E {2,}")
_VARYING = re.compile(
    r"(?<![\w.])(?:/[\w.@+-]+)+/|\b(?=[a-f-]*\d)[0-9a-f][0-9a-f-]{6,}\b|(?<![\w.])(?:0x[0-9a-f]+|\d[\d.:]*(?:m?s)?)\b"
    r"|\[REDACTED\]"
)
_WILDCARDS = re.compile(r"\*[*\s:.,-]*\*")
_FEWEST_LETTERS = 10


def cause_of(output: str) -> str | None:
    """None for a test that is merely red, and for an output that names no cause."""
    every = output.splitlines()
    ends = every if len(every) <= 2 * _LINES else every[:_LINES] + every[-_LINES:]
    lines = [line.strip()[:_LINE_CHARACTERS] for line in ends if line.strip()]
    if not lines or _TEACHES_NOTHING.match(lines[0]):
        return None
    found = [line for line in lines if _SETUP.search(line) and not _EXPECTATION.search(line)]
    if not found and not any(map(_RED_TEST.search, lines)):
        telling = [line for line in lines if not _GENERIC.search(line)]
        if any(line.startswith("Traceback (most recent") for line in lines):
            telling.reverse()
        found = [line for line in telling if _ERROR.search(line)] or (telling if len(lines) <= 3 else [])
        found = found or [line for line in lines if _TASK_FAILED.search(line)]
    cause = _SHELL.sub("", found[0]) if found and not _TEACHES_NOTHING.match(found[0]) else ""
    return cause if sum(map(str.isalpha, pattern_of(cause))) >= _FEWEST_LETTERS else None


def is_vague(cause: str) -> bool:
    """Whether it says which task failed, and not why."""
    return bool(_TASK_FAILED.search(cause))


def pattern_of(cause: str) -> str:
    """The line with `*` for folders, numbers and hashes: the pattern of an `error` trigger."""
    return _WILDCARDS.sub("*", _VARYING.sub("*", " ".join(cause.split()))).strip("* ")
