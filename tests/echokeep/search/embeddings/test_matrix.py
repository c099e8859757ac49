import numpy as np
import pytest

from echokeep.search.embeddings import WHOLE
from echokeep.search.embeddings.matrix import Matrix
from echokeep.search.embeddings.model import quantised


def unit(vectors):
    vectors = np.asarray(vectors, np.float32)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def store(app, entries, vectors, project=1):
    rows = [(entry, project, vector.tobytes()) for entry, vector in zip(entries, vectors, strict=True)]
    with app.store.write() as db:
        db.many("INSERT INTO vectors (entry, project_id, vector) VALUES (?, ?, ?)", rows)


@pytest.fixture
def vectors():
    return np.array([quantised(row) for row in np.random.default_rng(1).normal(0.3, 1, (1500, 48))])


def test_cosines_and_contrasts_match_their_definition_while_the_matrix_grows(app, vectors):
    matrix, query = Matrix(app.store.path), unit(vectors[7] / 2 + vectors[1400] / 2)
    assert matrix.score(query[None], [1]).nearest(floor=0, most=5, also=[3]) == [[[], [], []]]
    for first, end in ((0, 3), (3, 700), (700, 1500)):
        store(app, range(first, end), vectors[first:end])
        matrix.follow()

    [(entries, cosines, contrasts)] = matrix.score(query[None], [1]).nearest(floor=0, most=2, also=list(range(30)))

    assert set(entries) == {*range(30), 1400}
    units = unit(vectors[entries])
    assert np.array(cosines) / WHOLE == pytest.approx(sorted(units @ query, reverse=True), abs=1e-4)
    shared = units.sum(axis=0) / (len(units) + 20)
    centred = unit(units - shared) @ unit(query - shared)
    assert np.array(contrasts) / WHOLE == pytest.approx(centred - centred.mean() + (units @ query).mean(), abs=1e-4)


def test_an_entry_counts_once_by_its_newest_text_and_only_in_its_project(app, vectors):
    matrix, queries = Matrix(app.store.path), unit(vectors[:4])
    store(app, [1, 2, 2], vectors[:3])
    store(app, [3], vectors[3:4], project=2)
    matrix.follow()
    store(app, [1], vectors[4:5])

    answers = matrix.score(queries, [1]).nearest(floor=0.9, most=5, also=[])

    assert [answer[:2] for answer in answers] == [[[], []], [[2], [WHOLE]], [[2], [WHOLE]], [[], []]]
