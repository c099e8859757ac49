"""The thread that embeds entries behind the queue."""

from collections.abc import Callable

import structlog

from daemon.app import App
from echokeep.search.embedding import embed_batch
from echokeep.search.embeddings.client import ModelUnavailable
from echokeep.store import comparing, vectors

log = structlog.get_logger()

_IDLE_SECONDS = 30
_DOWNLOAD_SECONDS = 600


def _try_batch(app: App, wait: float) -> int | None:
    """None while there is no model to ask."""
    try:
        return embed_batch(app, wait=wait) if app.settings.embeddings.enabled else 0
    except ModelUnavailable:
        return None


def _consolidate_soon(app: App) -> None:
    with app.store.read() as db:
        if comparing.waiting(db, None, only_embedded=False, after=0, limit=1):
            app.run_soon("consolidate")


def run_embedding(app: App, beat: Callable[[], None]) -> None:
    reported = None
    while not app.stopping.is_set():
        beat()
        app.store.texts_changed.clear()
        done = _try_batch(app, wait=0.5)
        app.reranker.fetch()
        if (error := app.embedder.error) and error != reported:
            reported = error
            log.warning("model.unavailable", model=app.settings.embeddings.model, error=error)
        if done is None and not error:
            app.stopping.wait(0.2)
        elif not done:
            _consolidate_soon(app)
            app.store.texts_changed.wait(min(_IDLE_SECONDS, app.settings.embeddings.idle_seconds))
            app.embedder.unload_if_idle()


def embed_waiting(app: App) -> None:
    """Embed everything now, downloading the models if need be. Without a model this does nothing."""
    with app.store.read() as db:
        total = vectors.backlog(db)
    done = 0
    while not app.stopping.is_set() and (batch := _try_batch(app, wait=_DOWNLOAD_SECONDS)):
        done += batch
        app.progress("Embedding", done, max(total, done))
        app.reranker.fetch()
    if not app.stopping.is_set():
        app.reranker.fetch(wait=_DOWNLOAD_SECONDS)
