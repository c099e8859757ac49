"""Checks of the memory itself."""

from collections.abc import Iterator

from echokeep.base.findings import Finding
from echokeep.memory.context import Context
from echokeep.search.embeddings.client import Embedder
from echokeep.search.embeddings.reranker import Reranker
from echokeep.store import links, projects


def embedding_model(ctx: Context) -> Iterator[Finding]:
    if ctx.settings.embeddings.enabled and (error := Embedder.of(ctx).error):
        yield Finding(
            "MODEL_UNAVAILABLE",
            "warning",
            None,
            f"search uses keywords only, because {ctx.settings.embeddings.model} did not load: {error}",
            "Check the network and `embeddings.model`, or set `embeddings.enabled = false`.",
        )
    if Reranker.of(ctx).enabled and (error := Reranker.of(ctx).error):
        yield Finding(
            "MODEL_UNAVAILABLE",
            "warning",
            None,
            f"search results are not reranked, because {ctx.settings.rerank.model} did not load: {error}",
            "Check the network and `rerank.model`, or set `rerank.enabled = false`.",
        )


def contradictions(ctx: Context) -> Iterator[Finding]:
    with ctx.store.read() as db:
        paths = {projects.GLOBAL: ctx.home.global_echoes} | {p.id: p.path for p in projects.registered(db)}
        counts = links.open_contradiction_counts(db)
    for project_id in counts.keys() & paths.keys():
        message = f"{counts[project_id]} open contradiction(s)"
        yield Finding("CONTRADICTIONS_OPEN", "warning", str(paths[project_id]), message, "Run `echokeep review`.")


CHECKS = (embedding_model, contradictions)
