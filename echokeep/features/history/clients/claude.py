"""Claude Code: `projects/FOLDER/SESSION.jsonl`, with its subagents beside it or below `SESSION/subagents/`."""

import re
from collections.abc import Iterator

from echokeep.api.history import EventKind
from echokeep.features.history.clients.lines import LineReader
from echokeep.features.history.clients.values import Json, mapping, mappings, moment, string, texts
from echokeep.features.history.records import Called, Ended, Record, Said, Setting

_TOOLS: dict[str, EventKind] = {
    **dict.fromkeys(("Bash", "PowerShell"), "command"),
    **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit"), "edit"),
    **dict.fromkeys(("Read", "NotebookRead"), "read"),
}
_NOT_SAID = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage")
_SESSION_ID = re.compile(r"[0-9a-f-]{36}")
# A call whose result never came is given up once this many later ones are waiting.
_OPEN_CALLS = 100
_REASON = re.compile(r"(?:the user said|provided the following reason for the rejection):\s*")
_REFUSALS = ("The user doesn't want", "Permission for this tool use was denied")
_SLASH_COMMAND = re.compile(r"<command-name>([^<]{1,200})</command-name>")
_SHELL_INPUT = re.compile(r"<bash-input>(.*)</bash-input>", re.DOTALL)
# Claude Code writes these in the person's name.
_NOT_TYPED = (
    "[Request interrupted by user",
    "Caveat: The messages below",
    "This session is being continued from a previous conversation",
    "Stop hook feedback:",
    "Unknown slash command:",
    "Unknown skill:",
    "The user wants to clarify these questions.",
)


class ClaudeReader(LineReader):
    def is_noise(self, line: bytes) -> bool:
        # Progress is a third of some versions' lines, and the longest. Only the line's own key counts.
        found = line.find(b'"type":"progress"', 0, 512)
        return found > 0 and line.find(b"{", 1, found) < 0

    def read(self, line: Json, offset: int) -> Iterator[Record]:
        kind = line.get("type")
        if kind not in ("user", "assistant", "attachment"):
            return
        self._follow(line)
        if any(map(line.get, _NOT_SAID)):
            return
        line_id, message = string(line, "uuid") or str(offset), mapping(line.get("message"))
        if kind == "assistant":
            if message.get("model") != "<synthetic>":
                yield from self._answer(line_id, message.get("content"))
        elif kind == "user":
            yield from self._results(line, mappings(message.get("content")))
            yield from self._prompt(line_id, line, message.get("content"))
        # What a person types while the agent is at work. Other attachments are hooks' text and files' contents.
        elif (queued := mapping(line.get("attachment"))).get("type") == "queued_command" and not queued.get("isMeta"):
            yield from self._prompt(line_id, queued, queued.get("prompt"))

    def _follow(self, line: Json) -> None:
        before = self.setting
        own_file = self.path.name.startswith("agent-")
        # A resumed session's file can begin with lines of the one before it, so the file's name counts.
        named = self.path.stem if _SESSION_ID.fullmatch(self.path.stem) else ""
        session = before.session or named or string(line, "sessionId") or self.path.stem
        branch = string(line, "gitBranch") or before.branch
        self.setting = Setting(
            session,
            before.folder or string(line, "cwd"),
            "" if branch == "HEAD" else branch,
            moment(line.get("timestamp")) or before.at,
            own_file or bool(line.get("isSidechain")),
        )

    def _answer(self, line_id: str, content: object) -> Iterator[Record]:
        if (text := "\n".join(texts(content))) not in ("", "(no content)"):
            yield Said(line_id, text, by_person=False)
        for number, block in enumerate(mappings(content)):
            if block.get("type") != "tool_use":
                continue
            # Some gateways, and tools that scrub transcripts, give many calls one id. So the line names the call.
            self.notes[call := f"{line_id}:{number}"] = string(block, "id")
            if len(self.notes) > _OPEN_CALLS:
                del self.notes[next(iter(self.notes))]
            if kind := _TOOLS.get(string(block, "name")):
                yield Called(call, kind, [string(mapping(block.get("input")), "command", "file_path", "notebook_path")])

    def _call_of(self, line: Json, result: Json) -> str:
        given = string(result, "tool_use_id")
        waiting = [call for call, its_id in self.notes.items() if its_id == given]
        parent = f"{string(line, 'sourceToolAssistantUUID', 'parentUuid')}:"
        call = next((call for call in waiting if call.startswith(parent)), waiting[0] if waiting else given)
        self.notes.pop(call, None)
        return call

    def _results(self, line: Json, blocks: list[Json]) -> Iterator[Record]:
        for block in blocks:
            if block.get("type") != "tool_result":
                continue
            call = self._call_of(line, block)
            if not block.get("is_error"):
                yield Ended(call, "passed")
                answers = mapping(mapping(line.get("toolUseResult")).get("answers"))
                if chosen := [f"{question} {answer}" for question, answer in answers.items()]:
                    yield Said(f"{call}:answers", "\n".join(chosen), by_person=True)
                continue
            output = "\n".join(texts(block.get("content")))
            refused = output.startswith(_REFUSALS)
            yield Ended(call, "refused" if refused or line.get("toolDenialKind") else "failed", output)
            if refused and (reason := _REASON.search(output)):
                words = output[reason.end() :].partition("\n\nNote: The user's next message")[0]
                if not words.startswith(_NOT_TYPED):
                    yield Said(f"{call}:reason", words, by_person=True)

    def _prompt(self, line_id: str, holder: Json, content: object) -> Iterator[Record]:
        if mapping(holder.get("origin")).get("kind", "human") != "human":
            return
        typed = "\n".join(filter(None, map(_as_typed, texts(content))))
        # Some versions warm each kind of subagent up with this word.
        if typed and not (typed == "Warmup" and self.setting.subagent):
            yield Said(line_id, typed, by_person=True)


def _as_typed(text: str) -> str:
    if text.startswith("<command-") and (name := _SLASH_COMMAND.search(text)):
        arguments = text.partition("<command-args>")[2].partition("</command-args>")[0].strip()
        # Alone, a command such as /clear or /model says nothing about the work.
        return f"{name[1]} {arguments}" if arguments else ""
    if shell := _SHELL_INPUT.match(text):
        return f"!{shell[1]}"
    return "" if text.startswith(_NOT_TYPED) else text
