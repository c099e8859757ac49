"""Codex: `sessions/Y/M/D/rollout-*.jsonl`.

It has written three shapes: bare items; `{type, payload}` lines with the model's items and its own events; and those
with `item_completed` events too. A call has one id in all of them, and a message is written twice in a row.
"""

import re
import shlex
from collections.abc import Iterator
from zlib import crc32

from echokeep.features.history.clients.lines import LineReader
from echokeep.features.history.clients.values import Json, mapping, moment, parsed, string, texts
from echokeep.features.history.records import Called, Ended, Record, Said

_SHELLS = ("shell", "shell_command", "exec_command", "container.exec", "local_shell")
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)", re.MULTILINE)
_FOLDER = re.compile(r"<cwd>([^<]+)</cwd>|^Current working directory: (.+)$", re.MULTILINE)
# Codex tells the model these in the person's name.
_NOT_TYPED = re.compile(r"\s*(?:<[a-z_]+[ >]|# AGENTS\.md instructions|Warning: |Another language model started)")
_NOT_RUN = re.compile(r"(?:\w+ ){0,2}(?:aborted|rejected|blocked)\b", re.IGNORECASE)
_BROKE = re.compile(r"(?:[\w_]+ ){0,2}(?:failed|error)\b", re.IGNORECASE)
_EDITOR_REQUEST = "## My request for Codex:"


def patched_files(patch: str) -> list[str]:
    return [path.strip() for path in _PATCHED.findall(patch)]


class CodexReader(LineReader):
    def read(self, line: Json, offset: int) -> Iterator[Record]:
        if at := moment(line.get("timestamp")):
            self.setting = self.setting._replace(at=at)
        kind, payload = line.get("type"), mapping(line.get("payload"))
        if kind == "session_meta" or (kind is None and "id" in line):
            self._begin(payload or line)
        elif kind == "event_msg":
            yield from self._event(payload, offset)
        elif kind == "response_item" or not payload:
            yield from self._model_item(payload or line, offset)

    def _begin(self, meta: Json) -> None:
        # A fork goes on with a copy of its parent's lines, this one among them.
        if self.setting.session:
            return
        spawned = mapping(meta.get("source")).get("subagent")
        parent = string(mapping(mapping(spawned).get("thread_spawn")), "parent_thread_id")
        self.setting = self.setting._replace(
            session=parent or string(meta, "parent_thread_id", "id"),
            folder=string(meta, "cwd"),
            branch=string(mapping(meta.get("git")), "branch"),
            subagent=bool(spawned),
        )

    def _said(self, text: str, offset: int, *, by_person: bool) -> Iterator[Record]:
        # An editor puts the open files and the selection before the request.
        text = text.rpartition(_EDITOR_REQUEST)[2].strip() if by_person else text.strip()
        mark = f"{by_person}:{crc32(text.encode(errors='replace'))}"
        if text and mark != self.notes.get("said"):
            self.notes["said"] = mark
            yield Said(f"{self.path.name[-12:-6]}:{offset}", text, by_person)

    def _event(self, event: Json, offset: int) -> Iterator[Record]:
        item = mapping(event.get("item")) if event.get("type") == "item_completed" else event
        kind, call = item.get("type"), string(item, "call_id", "id")
        if kind in ("user_message", "UserMessage", "agent_message", "AgentMessage"):
            text = string(item, "message") or "\n".join(texts(item.get("content")))
            yield from self._said(text, offset, by_person=kind in ("user_message", "UserMessage"))
        elif kind in ("CommandExecution", "exec_command_end"):
            yield _call(call, item.get("command"))
            yield _ended(call, item, string(item, "aggregated_output", "stderr", "stdout"))
        elif kind in ("FileChange", "patch_apply_end"):
            yield Called(call, "edit", list(mapping(item.get("changes"))))
            yield _ended(call, item, string(item, "stderr"))
        elif kind == "McpToolCall":
            answer = "\n".join(texts(mapping(item.get("result")).get("content")))
            yield _ended(call, item, string(mapping(item.get("error")), "message") or answer)

    def _model_item(self, item: Json, offset: int) -> Iterator[Record]:
        kind, call, name = item.get("type"), string(item, "call_id"), item.get("name")
        if kind == "message" and item.get("role") == "assistant":
            yield from self._said("\n".join(texts(item.get("content"))), offset, by_person=False)
        elif kind == "message" and item.get("role") == "user":
            blocks = texts(item.get("content"))
            if not self.setting.folder and (folder := _FOLDER.search("\n".join(blocks))):
                self.setting = self.setting._replace(folder=folder[1] or folder[2])
            typed = [block for block in blocks if not _NOT_TYPED.match(block) and block != "</image>"]
            yield from self._said("\n".join(typed), offset, by_person=True)
        elif kind in ("function_call", "custom_tool_call", "local_shell_call"):
            arguments = parsed(item.get("arguments") or item.get("action"))
            if name == "apply_patch":
                yield Called(call, "edit", patched_files(string(item, "input") or string(arguments, "input")))
            elif name in _SHELLS or kind == "local_shell_call":
                yield _call(call, arguments.get("cmd") or arguments.get("command"))
        elif kind in ("function_call_output", "custom_tool_call_output"):
            yield from _output(call, item.get("output"))


def _call(call: str, command: object) -> Called:
    words = texts(command)
    wrapped = len(words) == 3 and words[1] in ("-lc", "-c", "-Command")
    line = words[-1] if wrapped or len(words) == 1 else shlex.join(words)
    if "*** Begin Patch" in line and "apply_patch" in line:
        return Called(call, "edit", patched_files(line))
    return Called(call, "command", [line])


def _ended(call: str, item: Json, output: str) -> Ended:
    if item.get("status") == "declined":
        return Ended(call, "refused")
    failed = item.get("status") == "failed" or item.get("exit_code") or item.get("success") is False
    return Ended(call, "failed", output) if failed else Ended(call, "passed")


def _output(call: str, output: object) -> Iterator[Ended]:
    """What the model was told of a call. Nothing if that does not say how it ended."""
    text = string(mapping(output), "content") or "\n".join(texts(output))
    if text.startswith('{"output"'):
        wrapped = parsed(text)
        yield _ended(call, mapping(wrapped.get("metadata")), string(wrapped, "output"))
        return
    head, _, body = text.partition("Output:\n")
    if code := _EXIT.search(head, 0, 300):
        yield Ended(call, "passed") if code[1] == "0" else Ended(call, "failed", body)
    elif text.startswith("Script failed"):
        yield Ended(call, "failed", body.strip().removeprefix("Script error:").strip())
    elif _NOT_RUN.match(text):
        yield Ended(call, "refused")
    elif _BROKE.match(text):
        yield Ended(call, "failed", text)
