import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from echokeep.base.errors import EchokeepError
from echokeep.search import search as searching
from tests.support.sandbox import echoes, entry, write

BODIES = {
    "snake": "Rename load_user_config before the release.",
    "decision": "See DEC-0054 for the reasons.",
    "near decision": "See DEC-0055 for other reasons.",
    "cpp": "The parser is written in C++ for speed.",
    "c": "The shim is plain C, with no dependencies.",
    "path": "The pool lives in src/db/pool.py since spring.",
    "accent": "Le café est fermé.",
    "cjk": "我们在启动时清空缓存以避免错误。",
    "stem": "Retrying failed uploads is the caller's job; don't do it twice.",
}


@pytest.fixture
def titles(call, project):
    def titles(query, **options):
        return [result["title"] for result in call("search", project=project, query=query, **options)["results"]]

    return titles


@pytest.fixture
def corpus(project):
    write(echoes(project), "".join(entry(f"Entry {n}", body) for n, body in enumerate(BODIES.values())))
    return {name: f"Entry {n}" for n, name in enumerate(BODIES)}


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("load_user_config", "snake"),
        ("user_config", "snake"),
        ("DEC-0054", "decision"),
        ("C++", "cpp"),
        ("src/db/pool.py", "path"),
        ("pool.py", "path"),
        ("cafe", "accent"),
        ("FERMÉ", "accent"),
        ("ferme\u0301", "accent"),
        ("缓存", "cjk"),
        ("retries", "stem"),
        ("don't", "stem"),
        ("upload OR", "stem"),
        ("uploads walrus", "stem"),
    ],
)
def test_it_is_found(titles, corpus, query, name):
    assert titles(query) == [corpus[name]]


@given(query=st.text(max_size=30) | st.text('"*:()^-+ ANDORNOT\0', max_size=12))
@example(query="status: done")
@example(query='"quote')
@example(query="*")
@example(query="NEAR(a b")
@example(query="\ud800")
def test_any_text_is_a_safe_query(titles, corpus, query):
    assert set(titles(query, record=False)) <= set(corpus.values())


def test_a_query_past_the_limit_is_refused(titles):
    with pytest.raises(EchokeepError, match="at most 4,096 bytes"):
        titles("word " * 1000)


def test_one_shared_word_does_not_make_a_long_question_relevant(titles, corpus):
    assert titles("which tulips and daffodils bloom earliest in a cold spring garden") == []


def test_the_snippet_is_around_the_match(call, project):
    filler = "Nothing of note is said here at all. " * 30
    write(echoes(project), entry("Long", f"{filler}A pipe masks the exit code, so set pipefail. {filler}"))
    [result] = call("search", project=project, query="piped exit codes")["results"]
    assert "A pipe masks the exit code, so set pipefail." in result["snippet"]
    assert len(result["snippet"]) < 300


def test_equal_texts_are_one_result_and_do_not_crowd_others_out(titles, project):
    write(echoes(project), entry("Walrus", "walrus walrus") * 300 + entry("Other", "A walrus, among many other words."))
    assert titles("walrus") == ["Walrus", "Other"]


def test_last_years_lesson_beats_yesterdays_noise(call, titles, project):
    noise = entry("Noise", "Flaky uploads need a retry, said one.", tier="Observations", date="2026-05-31")
    write(echoes(project), entry("Lesson", "Flaky uploads need a retry, said two.", date="2025-06-01") + noise)
    call("gc")
    assert titles("flaky uploads") == ["Lesson", "Noise"]


def test_filters_and_paging(titles, project):
    write(echoes(project), "".join(entry(f"Walrus {n}", date=f"2026-0{n}-10") for n in range(1, 6)))
    assert sorted(titles("walrus", since="2026-02", until="2026-03")) == ["Walrus 2", "Walrus 3"]
    everything = titles("walrus", record=False)
    assert titles("walrus", limit=2, offset=2, record=False) == everything[2:4]


def test_common_words_still_find_entries_when_the_rare_one_is_elsewhere(call, titles, project, tmp_path, monkeypatch):
    monkeypatch.setattr(searching, "_MATCHES_PER_PLACE", 0.01)
    write(echoes(tmp_path / "other"), entry("Zebra") + "".join(entry(f"Filler {n}") for n in range(9)))
    call("project.add", paths=[tmp_path / "other"])
    write(echoes(project), entry("Walrus one") + entry("Walrus two"))
    assert len(titles("zebra walrus")) == 2


def test_context_files_favour_entries_about_them(titles, project):
    write(echoes(project), entry("Pool", "Timeouts in db/pool.py.") + entry("Cache", "Timeouts in web/cache.py."))
    for name in ("Pool", "Cache"):
        assert titles("timeouts", context_files=[f"src/{name.lower()}.py"], record=False)[0] == name


def test_search_says_when_indexing_is_behind(app, call, project):
    write(echoes(project), entry("Walrus"))
    app.rescan(False)
    app.running = True  # so that `call` does not catch up
    reply = call("search", project=project, query="walrus")
    assert (reply["results"], reply["pending"], reply["mode"]) == ([], 1, "keyword")
    assert reply["notices"] == [
        "Keywords only: embeddings are switched off.",
        "Indexing is behind by 1 changed file(s).",
    ]


def test_when_every_word_is_common_entries_with_only_one_are_still_found(titles, project, monkeypatch):
    monkeypatch.setattr(searching, "_MATCHES_PER_PLACE", 0.02)
    write(echoes(project), "".join(entry(f"{word} {n}") for word in ("Zebra", "Walrus") for n in range(3)))
    assert len(titles("zebra walrus")) == 6
