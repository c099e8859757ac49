"""Types and look-ups that operations share."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from daemon.app import App
from echokeep import projects
from echokeep.dates import parse_date
from echokeep.errors import EchokeepError, usage_error
from echokeep.memory.model import Layer, Scope, Tier
from echokeep.store import views
from echokeep.store.projects import GLOBAL
from echokeep.store.views import Key


def _day(text: str) -> str:
    if day := parse_date(text):
        return day
    raise ValueError("write the date as YYYY-MM-DD")


def _first_day(text: str) -> str:
    """A month alone means its start here, though it means its end in a header."""
    return _day(f"{text}-01" if len(text) == len("YYYY-MM") else text)


_LOWER = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
AnyCaseTier = Annotated[Tier, _LOWER]
AnyCaseLayer = Annotated[Layer, _LOWER]
Since = Annotated[str, AfterValidator(_first_day)]
Until = Annotated[str, AfterValidator(_day)]
Count = Annotated[int, Field(ge=1, le=10**9)]


def scope_ids(app: App, project: str, scope: Scope) -> list[int]:
    """The projects that a read may see. `all` is this project and the global scope, never another project."""
    if scope == "project":
        return [projects.require(app, project).id]
    found = projects.find(app, project) if scope == "all" else None
    return [found.id, GLOBAL] if found else [GLOBAL]


def entry_key(app: App, project: str, entry_id: str, scope: Scope = "all") -> Key:
    """The entry in scope with this id, or with an id that starts so."""
    prefix, project_ids = entry_id.strip().lower(), scope_ids(app, project, scope)
    with app.store.read() as db:
        keys = views.by_id_prefix(db, prefix, project_ids) if len(prefix) >= 4 and prefix.isalnum() else []
    if len(keys) > 1:
        raise usage_error(f"more than one id starts with {prefix}", fix="Give more of it.")
    if not keys:
        raise EchokeepError(
            "ENTRY_UNKNOWN",
            f"no entry has the id {entry_id[:40]!r} in this project or the global scope",
            fix="Find it with `echokeep search`, and run the command in its project.",
        )
    return keys[0]
