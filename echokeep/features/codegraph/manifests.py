"""The files in which a project describes itself. They are read as data and never run."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from echokeep.base.errors import BadFile
from echokeep.base.files import read_text
from echokeep.base.findings import Finding
from echokeep.features.codegraph.selection import skipped_by_name

_NAME = re.compile(r"(?:^|/)(?:go\.mod|Cargo\.toml|package\.json|[tj]sconfig[^/]*\.json)$")
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*(?:[^*]|\*(?!/))*+(?:\*/)?")
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_LIMIT = 2**20


def shapes_imports(path: str) -> bool:
    return bool(_NAME.search(path)) and not skipped_by_name(path)


class Manifests:
    """A manifest that cannot be read counts as empty, and leaves a finding."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._parsed: dict[str, object] = {}
        self.findings: list[Finding] = []

    def text(self, path: str) -> str:
        try:
            return read_text(self._root / path, limit=_LIMIT, within=self._root) or ""
        except BadFile as error:
            self._report(path, error.message)
            return ""

    def get(self, path: str, *keys: str, of: type) -> Any:
        """The value under these keys if it has the expected type, else an empty one."""
        if path not in self._parsed:
            self._parsed[path] = self._parse(path)
        value = self._parsed[path]
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, of) else of()

    def _parse(self, path: str) -> object:
        text = self.text(path)
        try:
            if path.endswith(".toml"):
                return tomllib.loads(text)
            # tsconfig.json may hold comments and trailing commas.
            text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
            return json.loads(_TRAILING_COMMA.sub(r"\1", text)) if text.strip() else None
        except (ValueError, RecursionError) as error:
            self._report(path, str(error))
            return None

    def _report(self, path: str, cause: str) -> None:
        message = f"the crawl could not use this file: {cause}"
        fix = "Correct the file, and run `echokeep crawl`."
        self.findings.append(Finding("MANIFEST_INVALID", "info", str(self._root / path), message, fix))
