"""Embedding what is waiting, a small batch at a time, and linking entries that turn out to be close."""

import re
from itertools import groupby

from echokeep.memory.context import Context
from echokeep.search.embeddings.client import Embedder
from echokeep.store import links, meta, texts, vectors
from echokeep.store.db import Db
from echokeep.store.texts import Text
from echokeep.store.vectors import Waiting

_MODEL = "embedding_model"
_BATCH = 24
# About 200 tokens of prose, in any script: a sentence model reads no more than 256.
_PASSAGE_BYTES = 800
_RELATED = 3
# A line, a sentence or, failing those, a run of characters.
_PIECE = re.compile(r".{1,260}(?:\n|(?<=[.!?。])\s|\Z)|.{1,260}\s|.{1,260}", re.DOTALL)


def passages(text: Text) -> list[str]:
    """The entry in pieces that the model can read whole, each under the title."""
    found, size = [""], 0
    for line in filter(str.strip, text.content.splitlines(keepends=True)):
        length = len(line.encode())
        for piece in [line] if length <= _PASSAGE_BYTES else _PIECE.findall(line):
            length = len(piece.encode())
            if size and size + length > _PASSAGE_BYTES:
                found.append("")
                size = 0
            found[-1] += piece
            size += length
    title = text.title[:200]
    # `save` makes a missing title from the first words; saying them twice would skew the vector.
    return [passage if passage.startswith(title.rstrip("…")) else f"{title}\n{passage}" for passage in found]


def vectors_fit_model(ctx: Context, db: Db) -> bool:
    return meta.get(db, _MODEL) == ctx.settings.embeddings.model


def embed_batch(ctx: Context, *, wait: float) -> int:
    """Embed the next few entries; 0 when none is waiting. Raises `ModelUnavailable`."""
    model = ctx.settings.embeddings.model
    with ctx.store.read() as db:
        fit = vectors_fit_model(ctx, db)
    if not fit:
        with ctx.store.write() as db:
            vectors.clear(db)
            meta.put(db, _MODEL, model)
        Embedder.of(ctx).unload()
    with ctx.store.read() as db:
        batch = vectors.waiting(db, _BATCH)
        stored = {text.pk: text for text in texts.load(db, (entry.pk for entry in batch))}
    if not batch:
        return 0
    Embedder.of(ctx).load(wait=wait)
    made: dict[Waiting, list[bytes]] = {}
    for entry in batch:
        made[entry] = Embedder.of(ctx).embed(passages(stored[entry.pk]))
        if sum(map(len, made.values())) >= _BATCH:
            break
    with ctx.store.write(durable=False) as db:
        if ctx.settings.embeddings.model != model:
            return len(made)
        kept = [entry for entry in made if vectors.put(db, entry, made[entry])]
    _link_related(ctx, {entry: made[entry][0] for entry in kept if not entry.archival})
    return len(made)


def _link_related(ctx: Context, made: dict[Waiting, bytes]) -> None:
    pairs = []
    for project_id, group in groupby(made, key=lambda entry: entry.project_id):
        entries = list(group)
        near = Embedder.of(ctx).neighbours(
            [made[entry] for entry in entries],
            project_id,
            floor=ctx.settings.embeddings.related_similarity,
            most=_RELATED + 1,
        )
        pairs += [(entry.pk, pk) for entry, pks in zip(entries, near, strict=True) for pk in pks if pk != entry.pk]
    if pairs:
        with ctx.store.write(durable=False) as db:
            links.relate(db, pairs, at=ctx.timestamp())
