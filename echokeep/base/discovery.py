"""Jobs, sources, checks and commands are found by folder, so that adding one is adding one file."""

import importlib
import pkgutil
from types import ModuleType
from typing import Any


def modules(package: str) -> list[ModuleType]:
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return [importlib.import_module(f"{package}.{module.name}") for module in found]


def collect(package: str, name: str) -> list[Any]:
    """The items of the tuple called `name`, from every module of the package that has one."""
    return [item for module in modules(package) for item in getattr(module, name, ())]
