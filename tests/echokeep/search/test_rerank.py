import psutil
import pytest

from daemon.embedding import embed_waiting
from echokeep.base.heap import GLIBC
from echokeep.services.settings import load_settings
from tests.support.sandbox import echoes, entry, wait_until, write

QUESTION = "how many people live in Berlin"
NOTES = {
    "Visitors": "Many people visit Berlin to see live music, and people who live in Berlin love how many clubs it has.",
    "Button colours": "Primary actions are blue and destructive ones are red.",
    "Census": "Berlin has a population of 3,520,031 registered inhabitants.",
    "Invoices": "Invoices are rounded to whole cents before tax is added.",
}


def write_notes(project, notes=NOTES):
    write(echoes(project), "".join(entry(title, body) for title, body in notes.items()))


def titles(reply):
    return [result["title"] for result in reply["results"]]


@pytest.fixture
def search(reranker, sandbox, app, call, project):
    def search(query=QUESTION, *, notes=NOTES, settings=None, **options):
        sandbox.configure(**settings or {})
        app.settings = load_settings(sandbox.home.config)
        write_notes(project, notes)
        app.catch_up()
        embed_waiting(app)
        return call("search", project=project, query=query, explain=True, record=False, **options)

    return search


def test_the_answer_overtakes_an_entry_that_only_shares_the_words(search, call, project):
    plain, reranked = search(rerank=False), search()
    assert (titles(plain), plain["reranked"]) == (["Visitors", "Census"], False)
    assert (titles(reranked), reranked["reranked"], reranked["notices"]) == (["Census", "Visitors"], True, [])
    assert titles(search(limit=1)) + titles(search(limit=1, offset=1)) == titles(reranked)
    assert call("ask", project=project, question=QUESTION)["passages"][0]["title"] == "Census"
    assert search("how long should I roast a chicken")["results"] == []


def test_the_model_can_vouch_for_an_entry_under_the_floor(search):
    strict = {"search": {"min_similarity": 1.0, "min_combined": 2.0}}
    assert titles(search(settings=strict, rerank=False)) == []
    assert titles(search())[0] == "Census"
    assert "Invoices" not in titles(search())


def test_an_entry_gains_from_a_better_one_beside_it_but_never_passes_a_filter(search, project):
    everything = {"rerank": {"min_follower": 0.0}}
    gains = {r["title"]: r["explain"]["neighbours"] for r in search(settings=everything)["results"]}
    assert gains["Census"] == 0 < gains["Invoices"] < gains["Button colours"]
    notes = entry("Census", NOTES["Census"]) + entry("Invoices", NOTES["Invoices"], tier="Etched")
    write(echoes(project).parent.parent / "other" / "MEMORY.md", notes)
    assert titles(search(notes={}, tier="inscribed")) == ["Census"]


def test_the_budgets_bound_what_is_read(search):
    few = search(settings={"rerank": {"tokens": 1}})
    assert [r["explain"]["rerank"] is not None for r in few["results"]] == [True, False]
    assert few["notices"] == []
    late = search(settings={"rerank": {"seconds": 1e-9}})
    assert (titles(late), late["reranked"]) == (["Visitors", "Census"], False)
    assert late["notices"] == ["Not reranked: the model read only 0 entries within `rerank.seconds`."]


def test_any_query_and_entry_can_be_reranked(search):
    notes = NOTES | {"長い" * 100: "ベルリンの人口 Berlin " * 30}
    for query in ("Berlin \udcff", "ベルリンの人口" * 100, "[SEP] Berlin [CLS]"):
        reply = search(query, notes=notes)
        assert (reply["reranked"], reply["notices"]) == (True, [])


def test_hooks_do_not_rerank(search, hook, app, monkeypatch):
    search(rerank=False)
    asked = []
    monkeypatch.setattr(app.embedder, "rerank", lambda *arguments: asked.append(arguments) or "failed")
    assert "Census" in hook("user-prompt-submit", prompt="what is the population of Berlin, in registered inhabitants")
    assert not asked
    search()
    assert asked


@pytest.mark.parametrize("files", [(), ("tokenizer.json", "model.onnx")], ids=["missing", "damaged"])
def test_search_goes_on_without_a_working_reranker_and_says_so(search, call, tmp_path, files):
    for name in files:
        write(tmp_path / "broken" / name, "not a model")
    reply = search(settings={"rerank": {"model": str(tmp_path / "broken")}})
    assert (titles(reply), reply["mode"], reply["reranked"]) == (["Visitors", "Census"], "hybrid", False)
    assert reply["notices"][0].startswith("Not reranked: the reranking model")
    [finding] = call("doctor")["findings"]
    assert finding["code"] == "MODEL_UNAVAILABLE" and str(tmp_path / "broken") in finding["message"]


@pytest.mark.skipif(not GLIBC, reason="other allocators give memory back when they choose")
def test_an_idle_reranker_gives_its_memory_back_and_returns_on_demand(reranker, sandbox, project):
    sandbox.configure(rerank={"idle_seconds": 3.0})
    write_notes(project)
    daemon = sandbox.start(project)
    wait_until(lambda: sandbox.ask("search", project=project, query=QUESTION)["reranked"])
    [model] = psutil.Process(daemon.process.pid).children()
    loaded = model.memory_info().rss
    wait_until(lambda: model.memory_info().rss < loaded - 10 * 2**20)
    assert sandbox.titles(QUESTION) == ["Census", "Visitors"]
