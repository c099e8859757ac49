"""config.toml: one model, from which docs/settings.md is generated."""

import difflib
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError, create_model
from pydantic_core import ErrorDetails

from echokeep.base.errors import EchokeepError
from echokeep.base.files import read_text
from echokeep.model.settings import Settings
from echokeep.services.extensions import parts


@cache
def defaults() -> Settings:
    """The core's tables, and those that each source and feature names in its `settings.py`."""
    sections: dict[str, Any] = {
        name: (section, section()) for module in parts("settings") for name, section in module.SECTIONS.items()
    }
    return create_model("AllSettings", __base__=Settings, **sections)()


def load_settings(path: Path) -> Settings:
    """The settings in the file; the defaults if there is none."""
    try:
        return defaults().model_validate(tomllib.loads(read_text(path, limit=2**20) or ""))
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
        for name, section in defaults()
        if isinstance(section, BaseModel)
        for field in type(section).model_fields
    ]
    close = difflib.get_close_matches(key.lower(), [*known, *vars(defaults())], n=1)
    return f"unknown key `{key}`" + (f" (did you mean `{close[0]}`?)" if close else "")
