"""Transcripts in Claude Code's shape, for what a real client's run cannot cheaply be made to write."""

import json
from datetime import timedelta
from itertools import count
from uuid import UUID

from echokeep.sources.claude.layout import folder_pattern

_numbers = count(1)


def new_id():
    return str(UUID(f"{next(_numbers):08x}".ljust(32, "a")))


def add_lines(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(f"{json.dumps(line, separators=(',', ':'))}\n" for line in lines)
    return path


class Transcript:
    def __init__(self, sandbox, at, *, folder=None, branch=""):
        self.at, self.branch, self.folder, self.session = at, branch, folder or sandbox.project, new_id()
        self.path = sandbox.home.claude_dir / "projects" / folder_pattern(str(self.folder)) / f"{self.session}.jsonl"

    def line(self, kind, content=None, **more):
        self.at += timedelta(seconds=1)
        common = {"cwd": str(self.folder), "sessionId": self.session, "gitBranch": self.branch, "uuid": new_id()}
        message = {"type": kind, "message": {"role": kind, "content": content}, "timestamp": self.at.isoformat()}
        add_lines(self.path, common | message | more)
        return self

    def ask(self, content, **more):
        return self.line("user", content, **more)

    def answer(self, text):
        return self.line("assistant", [{"type": "text", "text": text}])

    def call(self, tool, arguments, output="", *, failed=False):
        call = f"toolu_{new_id()}"
        self.line("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": arguments}])
        return self.ask([{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}])

    def run(self, command, error=None):
        return self.call("Bash", {"command": command}, f"Exit code 1\n{error}" if error else "ok", failed=bool(error))

    def edit(self, file, text="x"):
        return self.call("Write", {"file_path": str(self.folder / file), "content": text})
