"""The name that a project has on the server. It never comes from a local path."""

import re
from pathlib import Path

from echokeep.base.errors import EchokeepError, usage_error
from echokeep.base.git import git_line

_NAME = re.compile(r"\w[\w.+~%/ -]{0,199}")
_URL = re.compile(r"(?P<scheme>[a-z][a-z0-9+.-]*)://(?:.*@)?(?P<host>\[[^\]]*\]|[^/:]*)(?::\d*)?(?P<path>/[^?#]*).*")
_SCP = re.compile(r"(?:[^/]*@)?(?P<host>[^/:@]+):(?!//)(?P<path>.+)")


def normalise_remote(url: str) -> str | None:
    """`host/owner/repository`, however the remote is reached and with no credentials. None for a local one."""
    url = url.strip().lower()
    match = _URL.fullmatch(url) if "://" in url else _SCP.fullmatch(url)
    if not match or match.groupdict().get("scheme") == "file":
        return None
    path = "/".join(filter(None, match["path"].split("/"))).removesuffix(".git")
    name = f"{match['host'].strip('[]').replace(':', '-')}/{path}"
    return name if path and _NAME.fullmatch(name) else None


def checked(name: str) -> str:
    """A name that a person gave, which may be a remote's URL."""
    tidy = (normalise_remote(name) if ":" in name else name.strip().lower()) or ""
    if not _NAME.fullmatch(tidy):
        raise usage_error(
            "that is not a name for a shared project",
            fix="Use up to 200 letters, digits, spaces and `. _ + ~ % / -`, starting with a letter or digit.",
        )
    return tidy


def from_remote(root: Path) -> str:
    """From the remote `origin`, else from the only one."""
    remotes = (git_line(root, "remote") or "").splitlines()
    chosen = "origin" if "origin" in remotes else remotes[0] if len(remotes) == 1 else None
    name = normalise_remote(git_line(root, "remote", "get-url", "--", chosen) or "") if chosen else None
    if not name:
        raise EchokeepError(
            "TEAM_NAME_NEEDED",
            "the project has no git remote `origin` on another machine to be known by",
            fix="Pass --name NAME, the same on every machine.",
            path=root,
        )
    # Two projects in one repository are not the same project.
    return f"{name}/{git_line(root, 'rev-parse', '--show-prefix') or ''}".rstrip("/").lower()
