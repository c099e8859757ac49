"""The model's process. It answers JSON lines on two sockets, so that a query never waits behind a batch."""

import json
import os
import socket
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np

from echokeep.search.embeddings import location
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


def _serve(lane: socket.socket, model: Model, matrix: Matrix, *, background: bool) -> None:
    try:
        if background and sys.platform == "linux":
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), min(os.getpriority(os.PRIO_PROCESS, 0) + 5, 19))
        answerer = _Answerer(model, matrix)
        for line in lane.makefile("rb"):
            if (answer := answerer.answer(json.loads(line))) is not None:
                lane.sendall(json.dumps(answer).encode() + b"\n")
    finally:
        os._exit(0)  # the daemon closed the socket or died, or an answer failed; it sees the end either way


def _exit_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


def main(name: str, folder: str, store: str, queries_fd: str, batches_fd: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    queries, batches = (socket.socket(fileno=int(fd)) for fd in (queries_fd, batches_fd))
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
    threading.Thread(target=_serve, args=(batches, model, matrix), kwargs={"background": True}).start()
    _serve(queries, model, matrix, background=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
