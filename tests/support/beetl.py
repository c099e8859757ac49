"""beetl's files, as tests write and read them."""

import json
from hashlib import sha256

from tests.support.sandbox import write


def session_path(project, session_id="s1"):
    return project / ".beetl" / "sessions" / f"{session_id}.json"


def session(project, session_id="s1", *, file=None, **fields):
    """Write a session, by default a finished one."""
    document = {
        "id": session_id,
        "title": "Login loops after refresh",
        "type": "bug",
        "status": "resolved",
        "category": "race-condition",
        "surface": "auth",
        "rootCause": "Two tabs refresh the token at once",
        "refixOf": None,
        "reporter": {"kind": "agent", "name": "claude-code"},
        "attribution": {"authors": ["dev-a"]},
        **fields,
    }
    return write(session_path(project, file or session_id), json.dumps(document, indent=1))


def redactions(*moments):
    return [
        {"type": "redaction", "at": moment if isinstance(moment, str) else moment.isoformat()} for moment in moments
    ]


def opt_in(project):
    return write(project / ".beetl" / "config.json", '{"global": {"enabled": true}}')


def digest(path):
    return sha256(path.read_bytes()).hexdigest()


def slug_of(project):
    return f"{project.name}-{sha256(str(project).encode()).hexdigest()[:8]}"


class Layer:
    """A sandbox's `~/.beetl`."""

    def __init__(self, sandbox):
        self.folder = sandbox.home.beetl_dir
        self.registry = self.folder / "registry.json"

    def entries(self):
        return json.loads(self.registry.read_text())["projects"] if self.registry.exists() else {}

    def entry(self, project):
        return self.entries().get(slug_of(project), {})

    def hashes(self, project):
        return self.entry(project).get("terminalHashes", {})

    def register(self, entries, **more):
        write(self.registry, json.dumps({"version": 1, "projects": entries, **more}, default=str))

    def mirror(self, project):
        return self.folder / "mirror" / slug_of(project) / "sessions.json"

    def sessions(self, project):
        path = self.mirror(project)
        return {s["id"]: s for s in json.loads(path.read_text())["sessions"]} if path.exists() else {}

    def everything(self):
        """Every name and every byte."""
        paths = list(self.folder.rglob("*"))
        names = (str(path.relative_to(self.folder)) for path in paths)
        return "\n".join([*names, *(path.read_text() for path in paths if path.is_file())])
