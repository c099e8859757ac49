"""Fetching the reranking model in the background, and asking it."""

import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path

import structlog

from echokeep.base.children import start_module
from echokeep.base.home import Home
from echokeep.memory.context import Context
from echokeep.model.settings import Settings
from echokeep.search.embeddings import location
from echokeep.search.embeddings.client import QUIET, RETRY_SECONDS, Embedder, Logits, ModelUnavailable

log = structlog.get_logger()


class _Fetch:
    def __init__(self, model: str, folder: Path) -> None:
        self.model = model
        self.started_at = time.monotonic()
        self.done = threading.Event()
        self.error: str | None = None
        self._cancelled = False
        self._child = start_module(
            "echokeep.search.embeddings.fetch_reranker",
            model,
            folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=QUIET,
        )
        threading.Thread(target=self._await_end, name="model-fetch", daemon=True).start()

    def _await_end(self) -> None:
        assert self._child.stdout
        with self._child:
            said = self._child.stdout.read().decode(errors="replace").strip()
        if not self._cancelled and (said or self._child.returncode):
            self.error = said or "its process ended while fetching it"
            log.warning("model.unavailable", model=self.model, error=self.error)
        self.done.set()

    def cancel(self) -> None:
        self._cancelled = True
        self._child.kill()
        self.done.wait()


class Reranker:
    def __init__(self, home: Home, settings: Callable[[], Settings], embedder: Embedder) -> None:
        self._home, self._settings, self._embedder = home, settings, embedder
        self._lock = threading.Lock()
        self._fetch: _Fetch | None = None
        self._load_errors: dict[str, str] = {}

    @classmethod
    def of(cls, ctx: Context) -> "Reranker":
        return ctx.shared(cls, ctx.home, lambda: ctx.settings, Embedder.of(ctx))

    @property
    def enabled(self) -> bool:
        return self._settings().embeddings.enabled and self._settings().rerank.enabled

    @property
    def error(self) -> str | None:
        model, fetch = self._settings().rerank.model, self._fetch
        if location.onnx_file(self._folder):
            return self._load_errors.get(model)
        return fetch.error if fetch and fetch.model == model else None

    @property
    def _folder(self) -> Path:
        return location.reranker_folder(self._settings().rerank.model, self._home.data_dir)

    def fetch(self, *, wait: float = 0) -> None:
        """Have the model downloaded and converted, if it is missing. It is of no use without the embedding model."""
        model = self._settings().rerank.model
        if not self.enabled:
            self.cancel_fetch()
            return
        if location.onnx_file(self._folder) or not self._embedder.is_downloaded:
            return
        with self._lock:
            fetch = self._fetch
            failed_long_ago = fetch and fetch.error and time.monotonic() - fetch.started_at > RETRY_SECONDS
            was_deleted = fetch and fetch.done.is_set() and not fetch.error and not location.onnx_file(self._folder)
            if not fetch or fetch.model != model or failed_long_ago or was_deleted:
                self.cancel_fetch()
                fetch = self._fetch = _Fetch(model, self._folder)
        fetch.done.wait(wait)

    def cancel_fetch(self) -> None:
        if fetch := self._fetch:
            fetch.cancel()

    def logits(self, query: str, passages: list[str], *, wait: float) -> Logits:
        """Waits up to `wait` seconds for a download that is under way. Raises `ModelUnavailable`."""
        settings, fetch = self._settings().rerank, self._fetch
        if fetch and not fetch.done.wait(wait):
            raise ModelUnavailable("the reranking model is still being downloaded")
        if not location.onnx_file(self._folder):
            if self.error:
                raise ModelUnavailable("the reranking model could not be fetched; see `echokeep doctor`")
            raise ModelUnavailable("the reranking model has not been downloaded; `echokeep run` fetches it")
        answer = self._embedder.rerank(self._folder, query, passages, settings)
        if isinstance(answer, str):
            self._load_errors[settings.model] = f"{answer} (in {self._folder})"
            raise ModelUnavailable(f"the reranking model in {self._folder} could not be loaded")
        self._load_errors.pop(settings.model, None)
        return answer
