"""The model's process. It answers JSON lines on three sockets, so that a query waits for no batch or reranking."""

import json
import os
import selectors
import socket
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from echokeep.base.children import exit_with_parent
from echokeep.base.heap import trim_heap
from echokeep.search.embeddings import location
from echokeep.search.embeddings.cross_encoder import CrossEncoder
from echokeep.search.embeddings.matrix import Matrix, Scores
from echokeep.search.embeddings.model import Model, quantised


class _Answerer:
    def __init__(self, model: Model, matrix: Matrix) -> None:
        self._model, self._matrix = model, matrix
        self._foreseen: tuple[object, Scores] | None = None

    def answer(self, request: dict[str, Any]) -> object:
        """None for a question that is only announced."""
        if "passages" in request:
            return [quantised(self._model.embed(passage)).tobytes().hex() for passage in request["passages"]]
        if "vectors" in request:
            queries = np.array([np.frombuffer(bytes.fromhex(v), np.int8) for v in request["vectors"]], np.float32)
            queries /= np.linalg.norm(queries, axis=1, keepdims=True)
            return self._matrix.score(queries, request["projects"]).nearest(**request["choice"])
        question = (request["text"], request["projects"])
        if "choice" not in request or not self._foreseen or self._foreseen[0] != question:
            query = self._model.embed(request["text"].encode(errors="replace").decode())
            self._foreseen = (question, self._matrix.score(query[None, :], request["projects"]))
        return self._foreseen[1].nearest(**request["choice"]) if "choice" in request else None


class _Reranking:
    """The cross-encoder is loaded by the first request, and dropped when none has come for a while."""

    def __init__(self, lane: socket.socket) -> None:
        self._lane = lane
        self._loaded: tuple[str, CrossEncoder] | None = None
        self._idle_seconds = 0.0

    def answer(self, request: dict[str, Any]) -> object:
        """The error's text, if the model fails: embedding goes on without it."""
        folder, self._idle_seconds = request.pop("folder"), request.pop("idle_seconds")
        try:
            if not self._loaded or self._loaded[0] != folder:
                started = time.monotonic()
                self._loaded = (folder, CrossEncoder(Path(folder)))
                trim_heap()
                # Or the first search on a slow machine would be the one that goes without.
                request["deadline"] += time.monotonic() - started
            return self._loaded[1].logits(**request)
        except Exception as error:
            self._loaded = None
            return f"{type(error).__name__}: {error}"

    def await_request(self) -> None:
        with selectors.DefaultSelector() as waiting:
            waiting.register(self._lane, selectors.EVENT_READ)
            if not waiting.select(self._idle_seconds):
                self._loaded = None
                trim_heap()


def _serve(
    lane: socket.socket,
    answer_to: Callable[[dict[str, Any]], object],
    *,
    background: bool = False,
    after_each: Callable[[], None] = lambda: None,
) -> None:
    try:
        if background and sys.platform == "linux":
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), min(os.getpriority(os.PRIO_PROCESS, 0) + 5, 19))
        for line in lane.makefile("rb"):
            if (answer := answer_to(json.loads(line))) is not None:
                lane.sendall(json.dumps(answer).encode() + b"\n")
            after_each()
    finally:
        os._exit(0)  # the daemon closed the socket or died, or an answer failed; it sees the end either way


def main(name: str, folder: str, store: str, *lanes: str) -> None:
    threading.Thread(target=exit_with_parent, daemon=True).start()
    queries, batches, reranks = (socket.socket(fileno=int(fd)) for fd in lanes)
    try:
        if not location.is_local(name) and not location.onnx_file(Path(folder)):
            location.download(name, Path(folder))
            if location.onnx_file(Path(folder)):
                os.execv(sys.executable, sys.orig_argv)  # afresh, without the hub's client in memory
        model, matrix = Model(Path(folder)), Matrix(Path(store))
        model.embed("ready")
        matrix.follow()
    except Exception as error:
        queries.sendall(json.dumps(f"{type(error).__name__}: {error}").encode() + b"\n")
        os._exit(1)
    queries.sendall(b"null\n")
    reranking = _Reranking(reranks)
    threading.Thread(target=lambda: _serve(reranks, reranking.answer, after_each=reranking.await_request)).start()
    threading.Thread(target=lambda: _serve(batches, _Answerer(model, matrix).answer, background=True)).start()
    _serve(queries, _Answerer(model, matrix).answer)


if __name__ == "__main__":
    main(*sys.argv[1:])
