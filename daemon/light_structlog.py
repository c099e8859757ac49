"""structlog loads Rich, greenlet and asyncio's TLS if it can. We use none, and they cost 6 MiB and time at a start."""

import importlib
import sys


def import_structlog() -> None:
    hidden = [name for name in ("rich", "greenlet", "ssl") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        importlib.import_module("structlog")
    finally:
        for name in hidden:
            del sys.modules[name]
