"""Reading a declaration: a YAML list, or `[ASSUMPTION-N]` lines in a task file."""

import re

from echokeep.api.flame import Assumption
from echokeep.base.errors import EchokeepError
from echokeep.features.flame.passages import passages
from echokeep.model.private import strip_private
from echokeep.model.propose import FIELD_BYTES, clean

FEWEST = 3
MOST = 100
MAX_BYTES = 2**17
FIELDS = ("assumption", "basis", "risk_if_wrong")
_ALIASES = {"risk": "risk_if_wrong"}
_SAYS_NOTHING = re.compile(r"\W*|<[^<>]*>|\{[^{}]*\}|\W*(?:null|none|n/a|todo|tbd)\W*", re.IGNORECASE)
_LINE = re.compile(r"[*`_]{0,3}\[assumption[-–— _]?(\d{1,6})\][*`_]{0,3}:?(?:\*\*(?= ))?(.*)", re.IGNORECASE)


def _refusal(problems: list[str]) -> EchokeepError:
    return EchokeepError(
        "DECLARATION_REFUSED",
        "; ".join(problems),
        fix=f"Give a YAML list of at least {FEWEST} items, each with `assumption`, `basis` and `risk_if_wrong`.",
    )


def _load(text: str) -> object:
    import yaml

    if len(text) > MAX_BYTES:
        raise _refusal([f"a declaration holds at most {MAX_BYTES:,} characters"])
    try:
        # The base loader keeps `no` and `1.10` as the words that they are.
        return yaml.load(re.sub(r"(?m)^```\w*[ \r]*$", "", text), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1} " if error.problem_mark else ""
        odd_space = "\t" in text or "\xa0" in text
        hint = "use plain spaces, not tabs or no-break ones" if odd_space else "quote a text that holds `: `"
        raise _refusal([f"{line}is not valid YAML ({error.problem}); {hint}"]) from None
    except (yaml.YAMLError, RecursionError):
        raise _refusal(["not valid YAML: it holds a control character, or is nested too deeply"]) from None


def _fields(item: object) -> dict[str, object]:
    pairs = item.items() if isinstance(item, dict) else [("assumption", item)]
    named = {re.sub(r"[ -]", "_", str(key).strip().lower()): value for key, value in pairs}
    return {_ALIASES.get(key, key): value for key, value in named.items()}


def _problem(value: object) -> str | None:
    if isinstance(value, list | dict):
        return "needs plain text as its `{}`"
    if not isinstance(value, str) or _SAYS_NOTHING.fullmatch(strip_private(value).strip()):
        return "has no `{}`"
    return f"has more than {FIELD_BYTES:,} bytes in `{{}}`" if is_too_long(value) else None


def is_too_long(text: str) -> bool:
    return len(text.encode(errors="replace")) > FIELD_BYTES


def parse(declaration: str | list[object]) -> list[Assumption]:
    """The assumptions, redacted; or a refusal that names everything that is missing."""
    items = _load(declaration) if isinstance(declaration, str) else declaration
    if isinstance(items, dict):
        items = _fields(items).get("assumptions", [items])
    if not isinstance(items := items or [], list):
        raise _refusal(["the declaration is not a list"])
    if len(items) > MOST:
        raise _refusal([f"{len(items)} assumptions are more than the limit of {MOST}"])
    problems = [f"{len(items)} assumption(s) given, and at least {FEWEST} are needed"] if len(items) < FEWEST else []
    declared: dict[str, Assumption] = {}
    for number, item in enumerate(map(_fields, items), 1):
        lacks = [f"assumption {number} {why.format(key)}" for key in FIELDS if (why := _problem(item.get(key)))]
        problems += lacks
        if not lacks:
            text, basis, risk = (clean(str(item[key])).strip() for key in FIELDS)
            assumption = Assumption(number, text, basis, risk)
            if (first := declared.setdefault(assumption.gist, assumption)) is not assumption:
                problems.append(f"assumption {number} repeats assumption {first.number}")
    if problems:
        raise _refusal(problems)
    return list(declared.values())


def in_task_file(text: str) -> list[Assumption]:
    """The distinct `[ASSUMPTION-N]` lines that say something. Of two with one number, the first counts."""
    found: dict[int, Assumption] = {}
    for passage in passages(strip_private(text)):
        match = _LINE.match(passage.text) if passage.shape != "code" else None
        if match and not _SAYS_NOTHING.fullmatch(said := clean(match[2]).lstrip(" -–—").strip()):
            found.setdefault(int(match[1]), Assumption(int(match[1]), said))
    distinct = {assumption.gist: assumption for assumption in reversed(found.values())}
    return sorted(distinct.values(), key=lambda assumption: assumption.number)
