import psutil
import pytest

from daemon.embedding import embed_waiting
from echokeep.search import embedding
from echokeep.services.settings import load_settings
from echokeep.store.texts import Text
from tests.support.sandbox import echoes, entry, wait_until, write

FILLER = "The build cache is warmed before the nightly run.\n" * 60
NOTES = (
    entry("Connection pool", "The database refuses clients once all connections are taken.")
    + entry("Pool exhaustion", "The database rejects new clients when every connection is in use.")
    + entry("Button colours", "Primary actions are blue and destructive ones are red.")
    + entry("Assorted", FILLER + "\nInvoices are rounded to whole cents before tax is added.")
)


@pytest.fixture
def search(model, app, call, project):
    write(echoes(project), NOTES)
    app.catch_up()
    embed_waiting(app)
    return lambda query, **options: call("search", project=project, query=query, explain=True, **options)


def test_meaning_is_found_without_a_shared_word(search):
    reply = search("which hue should a delete control have")
    assert (reply["mode"], reply["pending"]) == ("hybrid", 0)
    assert [(r["title"], r["explain"]["coverage"]) for r in reply["results"]] == [("Button colours", 0)]


def test_the_end_of_a_long_entry_is_embedded_too(search):
    [result] = search("invoice rounding and tax")["results"]
    assert result["title"] == "Assorted"
    assert result["explain"]["similarity"] > 0.35


def test_an_unrelated_question_returns_nothing(search):
    assert search("how long should I roast a chicken")["results"] == []


def test_meaning_does_not_cross_projects(search, call, tmp_path):
    (tmp_path / "other").mkdir()
    call("project.add", paths=[tmp_path / "other"])
    assert call("search", project=tmp_path / "other", query="database connections", scope="all")["results"] == []


def test_close_entries_are_linked(search, call, project):
    first = search("database connections", record=False)["results"][0]
    [link] = call("show", project=project, id=first["id"])["links"]
    assert {first["title"], link["title"], link["kind"]} == {"Connection pool", "Pool exhaustion", "related"}


def test_an_edit_is_not_found_by_its_old_meaning(search, app, project):
    write(
        echoes(project),
        NOTES.replace("Button colours", "Deploys").replace(
            "Primary actions are blue and destructive ones are red", "Never on Fridays"
        ),
    )
    assert search("which hue should a delete control have")["results"] == []
    embed_waiting(app)
    assert search("which hue should a delete control have")["results"] == []


def test_changing_the_model_embeds_everything_again(search, app, sandbox, model_folder, tmp_path):
    def vector_ids():
        with app.store.read() as db:
            return set(db.column("SELECT id FROM vectors"))

    before = vector_ids()
    (tmp_path / "another").symlink_to(model_folder)
    sandbox.configure(embeddings={"model": str(tmp_path / "another")})
    app.settings = load_settings(sandbox.home.config)
    assert search("database")["mode"] == "keyword"
    embed_waiting(app)
    assert len(vector_ids()) == len(before)
    assert not vector_ids() & before
    assert search("database")["mode"] == "hybrid"


def test_live_entries_are_embedded_before_archival_ones(model, app, call, project, monkeypatch):
    monkeypatch.setattr(embedding, "_BATCH", 2)
    old = "".join(entry(f"Old {n}", tier="Traced", date="2020-01-01") for n in range(3))
    write(echoes(project), old + entry("Live") + entry("Fresh", tier="Traced") + old.replace("Old", "Older"))
    call("gc")
    embedding.embed_batch(app, wait=60)
    with app.store.read() as db:
        assert db.column("SELECT title FROM entries JOIN texts USING (pk) WHERE embedded") == ["Live", "Fresh"]


def test_passages_hold_all_of_the_text():
    content = "A sentence of some length. " * 100 + "\n" + "字" * 900
    passages = embedding.passages(Text(1, "Title", content, "", "", ""))
    assert "".join(passage.removeprefix("Title\n") for passage in passages) == content
    assert max(len(passage.encode()) for passage in passages) <= 806


def test_without_a_model_search_uses_keywords_and_says_so(sandbox, project, tmp_path):
    sandbox.configure(embeddings={"enabled": True, "model": str(tmp_path / "no-model")})
    write(echoes(project), NOTES)
    daemon = sandbox.start(project)
    wait_until(lambda: daemon.events("model.unavailable"))
    reply = sandbox.ask("search", project=project, query="blue")
    assert (len(reply["results"]), reply["mode"], reply["pending"]) == (1, "keyword", 0)
    assert reply["notices"][0].startswith("Keywords only")
    assert [finding["code"] for finding in sandbox.ask("doctor")["findings"]] == ["MODEL_UNAVAILABLE"]


def test_an_idle_model_ends_and_comes_back_on_demand(model, sandbox, project):
    sandbox.configure(embeddings={"idle_seconds": 0.5})
    write(echoes(project), NOTES)
    daemon = sandbox.start(project)
    wait_until(lambda: sandbox.titles("which hue should a delete control have"))
    wait_until(lambda: not psutil.Process(daemon.process.pid).children())
    assert wait_until(lambda: sandbox.titles("which hue should a delete control have")) == ["Button colours"]


def test_the_models_process_ends_with_a_killed_daemon(model, sandbox, project):
    write(echoes(project), NOTES)
    daemon = sandbox.start(project)
    wait_until(lambda: sandbox.ask("status")["model"]["loaded"])
    children = psutil.Process(daemon.process.pid).children()
    daemon.kill()
    assert children
    wait_until(lambda: all(not child.is_running() or child.status() == "zombie" for child in children))
