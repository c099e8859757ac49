import gc

import pytest

from echokeep.services.consolidation.comparison import Comparer
from echokeep.services.consolidation.consolidate import consolidate
from echokeep.services.consolidation.neighbours import Neighbours
from tests.support.sandbox import echoes, entry, write


@pytest.fixture(autouse=True)
def three_lessons(app, call, project):
    write(
        echoes(project), "".join(entry(f"Tusks {n}", f"Polish tusks with {n} cloths.", tier="Notes") for n in range(3))
    )
    app.catch_up()


def test_the_wal_can_be_emptied_while_a_round_waits_for_requests(app, monkeypatch):
    emptied = []
    monkeypatch.setattr(app.requests, "give_way", lambda: emptied.append(app.store.empty_wal(wait=0)))
    consolidate(app)
    assert emptied == [True] * 3


def test_a_round_frees_its_caches_without_the_garbage_collector(app):
    gc.collect()
    gc.disable()
    try:
        assert consolidate(app).compared == 3
        assert [each for each in gc.get_objects() if type(each) in (Comparer, Neighbours)] == []
    finally:
        gc.enable()
