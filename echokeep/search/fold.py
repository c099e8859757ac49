"""The last stage of a search: entries that say the same take one place."""

from echokeep.search.query import Hit
from echokeep.search.ranking import Ranked
from echokeep.store import views
from echokeep.store.db import Db


def fold(db: Db, ranked: Ranked, wanted: int) -> list[Hit]:
    """The best `wanted`, with equal texts as one."""
    hits: dict[tuple[str, str], Hit] = {}
    for start in range(0, len(ranked), wanted):
        page = ranked[start : start + wanted]
        entries = views.load(db, [candidate.pk for candidate, _ in page])
        for candidate, score in page:
            entry = entries[candidate.pk]
            # A body of a few words ("Agreed by the team") means nothing without its title.
            title = entry.title if len(entry.content.split(maxsplit=12)) < 12 else ""
            hits.setdefault((candidate.hash, title), Hit(candidate.pk, candidate.hash, entry, score, ""))
            if len(hits) == wanted:
                return list(hits.values())
    return list(hits.values())
