"""Jobs, sources, checks and commands are found by folder, so that adding one is adding one file."""

import importlib
import os
import pkgutil
from pathlib import Path
from types import ModuleType
from typing import Any


def modules(package: str) -> list[ModuleType]:
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    return [importlib.import_module(f"{package}.{module.name}") for module in found]


def modules_containing(package: str, text: str) -> list[ModuleType]:
    """Only those whose source has this text, for a short-lived process that needs one module of many."""
    (folder,) = importlib.import_module(package).__path__
    files = (file for file in sorted(Path(folder).glob("*.py")) if os.fsencode(text) in file.read_bytes())
    return [importlib.import_module(f"{package}.{file.stem}") for file in files]


def collect(package: str, name: str) -> list[Any]:
    """The items of the tuple called `name`, from every module of the package that has one."""
    return [item for module in modules(package) for item in getattr(module, name, ())]
