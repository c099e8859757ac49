"""The query for what a prompt brings up."""

from collections.abc import Iterable, Sequence

from echokeep.memory.context import Context
from echokeep.search.query import Query
from echokeep.search.ranking import Floor
from echokeep.store.views import Filter

BYTES_PER_TOKEN = 4
# How much of a long text makes a query. More would drown its subject, and the model reads little more.
GIST_BYTES = 600


def prompt_query(ctx: Context, prompt: str, project_ids: Sequence[int], files: Iterable[str]) -> Query:
    """Nobody asked for what a prompt brings up, so its floor is higher, and it must be quick."""
    settings = ctx.settings.recall
    return Query(
        trimmed(prompt, min(ctx.settings.limits.query_bytes, GIST_BYTES)),
        Filter(project_ids),
        limit=settings.prompt_entries,
        floor=Floor(settings.min_coverage, settings.min_similarity, settings.min_combined),
        context_files=tuple(files),
        pool=25,
        model_wait=0,
    )


def trimmed(text: str, limit: int) -> str:
    """Both ends of a long text: the question stands before a pasted log, or after it."""
    data = text.encode(errors="replace")
    if len(data) <= limit:
        return text
    half = (limit - 1) // 2
    # Half a word would count as a word that no entry holds.
    start, end = data[:half].rsplit(b" ", 1)[0], data[len(data) - half :].split(b" ", 1)[-1]
    return (start + b"\n" + end).decode(errors="ignore")
