"""What history keeps of a text: no file's contents, nothing that a client or echokeep added, and no secret."""

import re
from collections.abc import Collection, Container

from echokeep.model.propose import clean, content_hash
from echokeep.model.text_keys import BODY_PREFIX

FORGOTTEN = "[FORGOTTEN]"

# A fixed list, since the text is searched once for each name that is never closed.
_ADDED = re.compile(
    r"<(echokeep-memory|system-reminder|hook_context|hook_prompt"
    r"|(?:user-prompt-submit|session-start|post-tool-use)-hook"
    r"|ide_(?:selection|opened_file|diagnostics)|local-command-(?:stdout|stderr|caveat)|command-(?:name|message|args)"
    r"|bash-std(?:out|err)|(?:task|bash|agent)-notification|teammate-message|cross-session-message|session_context"
    r"|state_snapshot|environment_context|user_instructions|file-content)(?:\s[^<>]{0,500})?>"
)
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_ERROR_WRAPPING = re.compile(r"</?(?:tool_use_error|error)>|\A(?:Error: )?Exit code -?\d+\n")
_NOT_RUN = re.compile(
    r"\bguard that the user set in echokeep|"
    r"\b(?:PreToolUse|BeforeTool)\b|\bhook\b.{0,40}\b(?:denied|blocked)|\b(?:blocked|denied) by\b.{0,30}\bhook"
    r"|^(?:Error: )?(?:Tool execution (?:blocked|aborted|denied)|The user rejected)"
    r"|^Permission (?:to use|for this)|^Claude requested permissions|\brequires? (?:explicit )?approval"
    r"|^\[Request interrupted|^Sibling tool call errored|^Cancelled: |^Blocked: |\bwas blocked\. For security"
)
_HERE_DOCUMENT = re.compile(r"(?<!<)<<-?[ \t]*\\?(['\"]?)([A-Za-z_][\w-]*)\1")
_TAKES_A_MESSAGE = re.compile(r"\b(?:git\b.{0,80}\b(?:commit|tag)|gh (?:pr|issue))\b")
_ECHO_TO_FILE = re.compile(
    r"""\b((?:echo|printf)(?: -\w+| '%s\\n')?) ('[^']*+'|"(?:[^"\\]|\\.)*+")(?= *+(?:>(?!&)|\| *+tee\b))"""
)
_QUOTED = re.compile(r"\"[^\"\n]++\"|'[^'\n]++'")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
# A shorter line of a forgotten entry, such as "Steps:", says nothing by itself.
_SHORTEST_LINE = 24


def without_additions(text: str) -> str:
    """Without the blocks that clients and hooks add. One that starts a line and is never closed runs to the end."""
    kept: list[str] = []
    position, unclosed = 0, set()
    while "<" in text and (opening := _ADDED.search(text, position)):
        closing = f"</{opening[1]}>"
        end = -1 if closing in unclosed else text.find(closing, opening.end())
        starts_line = text[opening.start() - 1 : opening.start()] in ("", "\n")
        # A notification goes on after its block.
        if starts_line and (end < 0 or opening[1].endswith("-notification")):
            return "".join([*kept, text[position : opening.start()]])
        if end >= 0:
            kept.append(text[position : opening.start()])
            position = end + len(closing)
        else:
            unclosed.add(closing)
            kept.append(text[position : opening.end()])
            position = opening.end()
    return "".join([*kept, text[position:]])


def message(text: str, limit: int) -> str:
    return clean(without_additions(text).strip(), limit=limit).strip()


def command(text: str, limit: int) -> str:
    """Without what it writes to a file. A here-document counts as that, unless it is a commit's message."""
    if "<<" in text:
        kept, ending = [], None
        for line in text.split("\n"):
            if ending is None:
                kept.append(line)
                if (start := _HERE_DOCUMENT.search(line)) and not _TAKES_A_MESSAGE.search(line):
                    ending = start[2]
                    kept.append("…")
            elif line.strip() == ending:
                kept.append(line)
                ending = None
        text = "\n".join(kept)
    return clean(_ECHO_TO_FILE.sub(r"\1 …", text) if ">" in text or "tee" in text else text, limit=limit).strip()


def output(text: str) -> str:
    """All of a failure's output, made safe. The caller keeps a part."""
    plain = _ERROR_WRAPPING.sub("", _COLOURS.sub("", without_additions(text)))
    return clean(plain, limit=4 * len(plain)).strip()


def is_refusal(text: str) -> bool:
    """Whether a failure says that the call was not allowed to run. It may go on to quote a lesson."""
    first = text[:300].removeprefix("<tool_use_error>").lstrip().partition("\n")[0]
    return bool(_NOT_RUN.search(first))


def without_tombstoned(text: str, tombstones: Container[str]) -> str:
    """Only a hash is left of a forgotten entry, so it is known as a whole message, line, sentence or quotation.

    `tombstones` has the start of each hash, which is the same under any title.
    """
    lines = [line.strip() for line in text.splitlines()]
    sentences = [sentence for line in lines for sentence in _SENTENCE_END.split(line)]
    after_labels = [part.partition(":")[2].strip() for part in (text, *lines)]
    quoted = [quotation[1:-1] for quotation in _QUOTED.findall(text)]
    for part in dict.fromkeys([text, *after_labels, *lines, *quoted, *sentences]):
        if part and content_hash(part)[:BODY_PREFIX] in tombstones:
            text = text.replace(part, FORGOTTEN)
    return text


def wording_of(contents: Collection[str], titles: Collection[str]) -> re.Pattern[str]:
    """Finds these texts, and each longer line or title of them, in any spacing and letter case."""
    parts = {part for content in contents for part in (content, *content.splitlines(), *titles) if part.strip()}
    telling = [part for part in parts if part in contents or len(part.strip()) >= _SHORTEST_LINE]
    spaced = (r"\s+".join(map(re.escape, part.strip().rstrip(".").split() or part.split())) for part in telling)
    choices = "|".join(sorted(spaced, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"(?<![A-Za-z0-9])(?:{choices})(?![A-Za-z0-9])", re.IGNORECASE)
