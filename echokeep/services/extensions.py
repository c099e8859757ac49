"""Finding the sources and features, so that adding one is adding a folder."""

import importlib
from functools import cache
from importlib.util import find_spec
from types import ModuleType

from echokeep.base.discovery import modules
from echokeep.memory.extensions import Extension
from echokeep.store.table_rules import CORE_TABLES


def parts(name: str) -> list[ModuleType]:
    """The module of this name in each source and feature that has one."""
    folders = (*modules("echokeep.sources"), *modules("echokeep.features"))
    wanted = (f"{folder.__name__}.{name}" for folder in folders)
    return [importlib.import_module(module) for module in wanted if find_spec(module)]


@cache
def installed() -> Extension:
    return Extension.joined([Extension(tables=CORE_TABLES), *(module.EXTENSION for module in parts("extension"))])
