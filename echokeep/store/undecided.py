"""What a reader of an entry should know of the suggestions that wait for a person."""

from collections import Counter
from collections.abc import Iterator, Sequence

from echokeep.store.db import EACH, Db, each

_MOST = 2
# By the kind of suggestion, and the entry's position in it.
_WARNINGS = {
    ("reversal", 0): "Seems to reverse the older {other}; no person has confirmed that",
    ("reversal", 1): "Probably outdated by the newer {other}",
    ("expired", 0): "Expired: {reason}",
    ("rejected", 0): "Rewords {other}, which a person rejected",
}


def undecided_warnings(db: Db, pks: Sequence[int]) -> Iterator[tuple[int, str]]:
    rows = db.rows(
        "SELECT m.entry, s.kind, m.position, s.reason, e.id FROM suggested_entries m"
        " CROSS JOIN suggestions s ON s.id = m.suggestion CROSS JOIN entries own ON own.pk = m.entry"
        " LEFT JOIN suggested_entries o ON o.suggestion = s.id AND o.position = 1 - m.position"
        f" LEFT JOIN entries e ON e.pk = o.entry WHERE m.entry IN {EACH} AND s.state = 'open'"
        " AND own.state = 'active' AND (s.kind != 'reversal' OR e.state = 'active') ORDER BY s.weight DESC",
        (each(pks),),
    )
    given = Counter[int]()
    for pk, kind, position, reason, other in rows:
        if (warning := _WARNINGS.get((kind, position))) and given[pk] < _MOST:
            given[pk] += 1
            yield pk, warning.format(other=other, reason=reason)
