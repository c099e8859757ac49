"""structlog loads Rich if it can, for tracebacks that we do not use. That costs 4 MiB, and time at each start."""

import importlib
import sys


def import_structlog() -> None:
    if "rich" not in sys.modules:
        sys.modules["rich"] = None  # type: ignore[assignment]
        try:
            importlib.import_module("structlog")
        finally:
            del sys.modules["rich"]
