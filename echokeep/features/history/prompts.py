"""Prompts that hold a lesson: one that says so, and one that only looks like a standing instruction."""

import re

_REMEMBER = re.compile(r"[\s\ufeff]*remember[ \t]*[:：]", re.IGNORECASE)
# A longer prompt is a plan, a review or a log, whose "always" and "never" are not the person's.
_LONGEST = 600
_QUOTED = re.compile(r"```.*?(?:```|\Z)|^>.*?$|\"[^\"\n]*\"", re.DOTALL | re.MULTILINE)
_SENTENCE = re.compile(r"[^.!?\n]+(?:\.(?=\w)[^.!?\n]+)*[.!?]?")
_CLAUSE = r"(?:^|[,;:—–(] ?|- )(?:(?:and|but|also|so|oh|btw|please|just) )*"
_STANDING = re.compile(
    r"\b(?:from now on|from here on|going forward|in (?:the )?future,|next time,|for future reference|as a rule"
    r"|(?:our|the team's|house) (?:rule|convention|policy|style) is|how many times|i (?:already |just )?told you)"
    rf"|{_CLAUSE}(?:always|never(?! ?mind)) (?!\w+(?:ed|[^s]s|ing)\b)\w"
    rf"|{_CLAUSE}(?:remember (?:to always|that|,)|keep in mind|(?:don't|do not) ever|stop (?:using|adding|writing))"
    r"|\b(?:you|we) (?:should|must|need to|have to) (?:always|never)\b|\bmake sure (?:to|you) (?:always|never)\b"
    r"|\bwe (?:always|never|only|don't|do not) (?:use|commit|push|merge|run|write|allow|edit)\b|\bwe use \S+,? not\b"
    r"|\bi (?:always |generally )?prefer\b|\b(?:whenever|every time|any time) you\b"
    r"|\bin this (?:repo|repository|project|codebase),? (?:we|always|never|use|don't)\b"
)
_FOR_ONCE = re.compile(r"\b(?:for now|this time|just once|for this (?:one|pr|task|change))\b")


def to_remember(prompt: str) -> str | None:
    """What follows a leading `remember:`."""
    start = _REMEMBER.match(prompt)
    return prompt[start.end() :].strip() or None if start else None


def looks_standing(prompt: str) -> bool:
    if len(prompt) > _LONGEST or prompt.lstrip().startswith(("<", "/", "!")):
        return False
    own_words = _QUOTED.sub(" ", prompt.lower().replace("’", "'"))
    sentences = (sentence.strip() for sentence in _SENTENCE.findall(own_words))
    return any(_STANDING.search(each) and not (each.endswith("?") or _FOR_ONCE.search(each)) for each in sentences)
