"""Gemini CLI: `tmp/PROJECT/chats/session-*.jsonl`, where a repeated id is an update. It was once one object."""

import re
from collections.abc import Iterator

from echokeep.api.history import EventKind
from echokeep.features.history.clients.lines import LineReader
from echokeep.features.history.clients.values import Json, mapping, mappings, moment, string, texts
from echokeep.features.history.records import Called, Ended, Record, Said

_TOOLS: dict[str, EventKind] = {
    "run_shell_command": "command",
    "replace": "edit",
    "write_file": "edit",
    "read_file": "read",
}
_ATTACHED_FILES = "--- Content from referenced files ---"
_EXIT = re.compile(r"^Exit Code: (-?\d+)$", re.MULTILINE)
_OUTPUT = re.compile(r"^(?:Output|Stdout): ", re.MULTILINE)


class GeminiReader(LineReader):
    def read(self, line: Json, offset: int) -> Iterator[Record]:
        if not self.setting.session and (session := string(line, "sessionId")):
            # A subagent's file lies in a folder that is named after its parent.
            nested = self.path.parent.name != "chats"
            self.setting = self.setting._replace(
                session=self.path.parent.name if nested else session, subagent=nested or line.get("kind") == "subagent"
            )
        listed = mappings(mapping(line.get("$set")).get("messages") or line.get("messages"))
        for number, message in enumerate(listed or [line]):
            if message.get("type") in ("user", "gemini"):
                self.setting = self.setting._replace(at=moment(message.get("timestamp")) or self.setting.at)
                yield from _message(string(message, "id") or f"{offset}.{number}", message)


def _message(message_id: str, message: Json) -> Iterator[Record]:
    text = "\n".join(texts(message.get("displayContent") or message.get("content")))
    yield Said(message_id, text.partition(_ATTACHED_FILES)[0], by_person=message["type"] == "user")
    for call in mappings(message.get("toolCalls")):
        call_id = string(call, "id")
        if kind := _TOOLS.get(string(call, "name")):
            yield Called(call_id, kind, [string(mapping(call.get("args")), "command", "file_path", "absolute_path")])
        yield from _ended(call_id, call, is_command=kind == "command")


def _ended(call_id: str, call: Json, *, is_command: bool) -> Iterator[Ended]:
    result = next(iter(mappings(call.get("result"))), mapping(call.get("result")))
    response = mapping(mapping(result.get("functionResponse")).get("response"))
    output = string(response, "error", "output") or string(call, "resultDisplay")
    # A command that exits with an error is a tool call that succeeded.
    exits = list(_EXIT.finditer(output)) if is_command else []
    if call.get("status") == "cancelled":
        yield Ended(call_id, "refused")
    elif exits and exits[-1][1] != "0":
        yield Ended(call_id, "failed", _OUTPUT.split(output[: exits[-1].start()], maxsplit=1)[-1])
    elif call.get("status") == "error":
        yield Ended(call_id, "refused" if is_command else "failed", output)
    elif call.get("status") == "success":
        yield Ended(call_id, "passed")
