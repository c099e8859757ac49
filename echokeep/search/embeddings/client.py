"""Starting, asking and ending the model's process."""

import json
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import structlog

from echokeep.base.children import start_module
from echokeep.base.home import Home
from echokeep.memory.context import Context
from echokeep.model.settings.memory import Embeddings, Rerank
from echokeep.search.embeddings import WHOLE, location

log = structlog.get_logger()

RETRY_SECONDS = 600
_ANSWER_SECONDS = 120
QUIET = dict.fromkeys(("OPENBLAS_NUM_THREADS", "HF_HUB_DISABLE_TELEMETRY", "ORT_DISABLE_TELEMETRY"), "1")


class ModelUnavailable(Exception):
    """Its message says why, in words for the user."""


class Similar(NamedTuple):
    """By entry, best first."""

    cosines: dict[int, float]
    contrasts: dict[int, float]  # the cosine, with what all the candidates share taken out


class Logits(NamedTuple):
    values: list[float]  # of the first passages
    out_of_time: bool


class _Lane:
    def __init__(self) -> None:
        self._socket, self.far_end = socket.socketpair()
        self._lines = self._socket.makefile("rb")
        self._lock = threading.Lock()

    def receive(self) -> Any:
        return json.loads(self._lines.readline())

    def ask(self, request: dict[str, object], *, answered: bool) -> Any:
        with self._lock:
            self._socket.settimeout(_ANSWER_SECONDS)
            self._socket.sendall(json.dumps(request).encode() + b"\n")
            return self.receive() if answered else None

    def close(self) -> None:
        self._lines.close()
        self._socket.close()


class _Process:
    def __init__(self, home: Home, model: str) -> None:
        self.model = model
        self.lanes = {name: _Lane() for name in ("queries", "batches", "reranks")}
        self.started = threading.Event()
        self.error: str | None = None
        self.used_at = time.monotonic()
        fds = [lane.far_end.fileno() for lane in self.lanes.values()]
        folder = location.folder_of(model, home.data_dir)
        self._child = start_module(
            "echokeep.search.embeddings.process",
            model,
            folder,
            home.store,
            *fds,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=fds,
            env=QUIET,
        )
        for lane in self.lanes.values():
            lane.far_end.close()
        threading.Thread(target=self._await_start, name="model-start", daemon=True).start()

    def _await_start(self) -> None:
        try:
            self.error = self.lanes["queries"].receive()
        except (OSError, ValueError):
            self.error = "its process ended while loading"
        self.started.set()

    def end(self) -> None:
        self._child.kill()
        self._child.communicate()
        for lane in self.lanes.values():
            lane.close()


class Embedder:
    def __init__(self, home: Home, settings: Callable[[], Embeddings]) -> None:
        self._home, self._settings = home, settings
        self._lock = threading.Lock()
        self._process: _Process | None = None

    @classmethod
    def of(cls, ctx: Context) -> "Embedder":
        return ctx.shared(cls, ctx.home, lambda: ctx.settings.embeddings)

    @property
    def error(self) -> str | None:
        process = self._process
        return process.error if process else None

    @property
    def is_loaded(self) -> bool:
        process = self._process
        return bool(process and process.started.is_set() and not process.error)

    @property
    def is_downloaded(self) -> bool:
        return bool(location.onnx_file(location.folder_of(self._settings().model, self._home.data_dir)))

    def load(self, *, wait: float) -> _Process:
        """Start the process if need be, and wait up to `wait` seconds for it."""
        settings = self._settings()
        if not settings.enabled:
            raise ModelUnavailable("embeddings are switched off")
        self.unload_if_idle()
        with self._lock:
            process = self._process = self._process or _Process(self._home, settings.model)
        if not process.started.wait(wait):
            raise ModelUnavailable("the model is still loading")
        if process.error:
            raise ModelUnavailable(f"the model could not be loaded: {process.error}")
        process.used_at = time.monotonic()
        return process

    def warm_up(self) -> None:
        """Start loading a model that is on disk, for a question that is about to come."""
        with suppress(ModelUnavailable):
            if self.is_downloaded:
                self.load(wait=0)

    def _ask(self, request: dict[str, object], *, wait: float = 0, lane: str, answered: bool = True) -> Any:
        process = self.load(wait=wait)
        try:
            return process.lanes[lane].ask(request, answered=answered)
        except (OSError, ValueError) as error:
            self.unload(process)
            raise ModelUnavailable("the model's process ended") from error

    def embed(self, passages: list[str]) -> list[bytes]:
        return [bytes.fromhex(vector) for vector in self._ask({"passages": passages}, lane="batches")]

    def prefetch(self, text: str, projects: Sequence[int], *, wait: float) -> None:
        """Have the scores for `similar` worked out meanwhile."""
        self._ask({"text": text, "projects": list(projects)}, wait=wait, lane="queries", answered=False)

    def similar(self, text: str, projects: Sequence[int], *, floor: float, most: int, also: list[int]) -> Similar:
        """The closest entries and those of `also`."""
        choice = {"floor": floor, "most": most, "also": also}
        request: dict[str, object] = {"text": text, "projects": list(projects), "choice": choice}
        pks, *columns = self._ask(request, lane="queries")[0]
        return Similar(*({pk: parts / WHOLE for pk, parts in zip(pks, column, strict=True)} for column in columns))

    def neighbours(self, vectors: list[bytes], project: int, *, floor: float, most: int) -> list[list[int]]:
        choice = {"floor": floor, "most": most, "also": []}
        request: dict[str, object] = {"vectors": [v.hex() for v in vectors], "projects": [project], "choice": choice}
        return [pks for pks, *_ in self._ask(request, lane="batches")]

    def rerank(self, folder: Path, query: str, passages: list[str], settings: Rerank) -> Logits | str:
        """The cross-encoder's logits, or why it failed."""
        request: dict[str, object] = {
            "folder": str(folder),
            "idle_seconds": settings.idle_seconds,
            "query": query,
            "passages": passages,
            "tokens": settings.tokens,
            "deadline": time.monotonic() + settings.seconds,
        }
        answer = self._ask(request, lane="reranks")
        return answer if isinstance(answer, str) else Logits(*answer)

    def unload_if_idle(self) -> None:
        """Also ends a process whose model is no longer the one set, and lets a failed one be tried again."""
        process, settings = self._process, self._settings()
        if process:
            patience = RETRY_SECONDS if process.error else settings.idle_seconds
            idle = process.started.is_set() and time.monotonic() - process.used_at > patience
            if idle or process.model != settings.model or not settings.enabled:
                self.unload(process)

    def unload(self, which: _Process | None = None) -> None:
        with self._lock:
            process = self._process
            if not process or which not in (None, process):
                return
            self._process = None
        process.end()
        log.debug("model.unloaded", model=process.model)
