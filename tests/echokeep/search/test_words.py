"""A word is found however it is spelled: as part of a name, in another case, composed or not."""

import unicodedata

import pytest

from echokeep.store import meta, texts
from tests.support.sandbox import echoes, entry, write

HANGUL = "배포 서버"
SPELLINGS = [
    *(("getUserById", query) for query in ("user by id", "get_user_by_id", "getUser", "getuserbyid", "GetUserById")),
    ("fetch_order_total", "fetchOrderTotal"),
    ("fetch-order-total", "FetchOrderTotal"),
    ("MAX_RETRY_COUNT", "maxRetryCount"),
    ("api.parseHTTPResponse()", "http response"),
    ("api.parseHTTPResponse()", "api.parse_http"),
    ("S3Bucket", "bucket"),
    ("PostgreSQL", "postgresql"),
    ("github", "GitHub"),
    ("Straße", "strasse"),
    ("STRASSE", "straße"),
    ("ﬁrewall", "firewall"),
    ("ＡＰＩ", "api"),
    (unicodedata.normalize("NFD", HANGUL), HANGUL),
    (HANGUL, unicodedata.normalize("NFD", HANGUL)),
    (unicodedata.normalize("NFD", "データ"), "データ"),
]


@pytest.fixture
def found(call, project):
    return lambda query: [result["title"] for result in call("search", project=project, query=query)["results"]]


@pytest.mark.parametrize(("written", "query"), SPELLINGS)
def test_another_spelling_finds_it(found, project, written, query):
    write(echoes(project), entry("Wanted", f"Mind {written} here.") + entry("Other", "Mind the gap here."))
    assert found(query) == ["Wanted"]


def test_the_parts_of_a_name_must_stand_together(found, project):
    write(echoes(project), entry("Apart", "The total is wrong if we fetch an old order."))
    assert found("fetchOrderTotal") == []


def test_a_snippet_shows_the_name_that_holds_the_word(call, project):
    write(echoes(project), entry("Long", "Filler comes first. " * 40 + "Then call getWalrusById."))
    assert "getWalrusById" in call("search", project=project, query="walrus")["results"][0]["snippet"]


def test_an_index_from_before_is_built_again(app, found, project):
    write(echoes(project), entry("Wanted", "Call getUserById on the Straße."))
    assert found("user") == ["Wanted"]
    with app.store.write() as db:
        db.execute("INSERT INTO keywords (keywords) VALUES ('delete-all')")
        db.execute("INSERT INTO keywords (rowid, title, content, extra) SELECT pk, title, content, source FROM texts")
        meta.put(db, "keywords", None)
    assert found("user") == found("strasse") == []
    with app.store.write() as db:
        texts.reindex(db)
    assert found("user") == found("strasse") == ["Wanted"]
