"""config.toml: one model, from which docs/settings.md is generated."""

import difflib
import tomllib
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from echokeep.errors import EchokeepError
from echokeep.files import read_text
from echokeep.settings.beetl import Beetl
from echokeep.settings.code import Code
from echokeep.settings.daemon import Limits, Logs, Queue, Schedule, Watch
from echokeep.settings.flame import Flame
from echokeep.settings.levelsets import Levelsets
from echokeep.settings.memory import Ageing, Embeddings, Mcp, Recall, Search
from echokeep.settings.section import Section
from echokeep.settings.team import Team
from echokeep.settings.upkeep import Upkeep


class Settings(Section):
    limits: Limits = Limits()
    watch: Watch = Watch()
    queue: Queue = Queue()
    schedule: Schedule = Schedule()
    logs: Logs = Logs()
    ageing: Ageing = Ageing()
    search: Search = Search()
    embeddings: Embeddings = Embeddings()
    recall: Recall = Recall()
    mcp: Mcp = Mcp()
    upkeep: Upkeep = Upkeep()
    beetl: Beetl = Beetl()
    flame: Flame = Flame()
    levelsets: Levelsets = Levelsets()
    code: Code = Code()
    team: Team = Team()


def load_settings(path: Path) -> Settings:
    """The settings in the file; the defaults if there is none."""
    try:
        return Settings.model_validate(tomllib.loads(read_text(path, limit=2**20) or ""))
    except tomllib.TOMLDecodeError as error:
        problem = f"not valid TOML: {error}"
    except ValidationError as error:
        problem = "; ".join(_describe(detail) for detail in error.errors())
    raise EchokeepError("CONFIG_INVALID", problem, fix="Correct the file; docs/settings.md lists every key.", path=path)


def _describe(detail: ErrorDetails) -> str:
    key = ".".join(map(str, detail["loc"]))
    if detail["type"] != "extra_forbidden":
        return f"`{key}`: {detail['msg']}"
    known = [
        f"{name}.{field}"
        for name, section in Settings()
        if isinstance(section, BaseModel)
        for field in type(section).model_fields
    ]
    close = difflib.get_close_matches(key.lower(), [*known, *Settings.model_fields], n=1)
    return f"unknown key `{key}`" + (f" (did you mean `{close[0]}`?)" if close else "")
