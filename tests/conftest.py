import json
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from daemon.app import open_app
from daemon.dispatch import dispatch
from echokeep.base.locks import FileLock
from echokeep.search.embeddings import location
from echokeep.services.settings import defaults
from echokeep.store.migrate import open_store
from tests.support.sandbox import REPOSITORY, Clock, Sandbox, skip_without

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """Every test has a HOME of its own, in this process too."""
    box = Sandbox(tmp_path / "box")
    for name in os.environ.keys() - box.env.keys():
        monkeypatch.delenv(name)
    for name in ("HOME", "ECHOKEEP_HOME"):
        monkeypatch.setenv(name, box.env[name])
    yield box
    box.close()


@pytest.fixture
def project(sandbox):
    return sandbox.project


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "store.db"
    open_store(path).close()
    return path


@pytest.fixture
def app(sandbox, clock, empty_store):
    """The product in this process, with no threads and an injected clock. Do not mix it with `sandbox.run`."""
    sandbox.home.create()
    shutil.copy(empty_store, sandbox.home.store)
    with open_app(sandbox.home, to_stderr=False) as opened:
        opened.clock = clock
        yield opened


@pytest.fixture
def call(app, project):
    """Call an operation as a command does when no daemon runs. The project is registered."""

    def call(operation, /, **arguments):
        return dispatch(app, operation, json.loads(json.dumps(arguments, default=str)))

    call("project.add", paths=[project])
    return call


@pytest.fixture
def hook(call, project):
    """What an agent is told at an event, a denial included. The fields are those of `HookEvent`."""

    def hook(event, **fields):
        reply = call("hook.event", **{"event": event, "project": project, "session": "s"} | fields)
        return reply.get("denial") or reply.get("context", "")

    return hook


def cached_model(name, fetch):
    """Downloaded once into the checkout's cache."""
    folder = location.folder_of(name, REPOSITORY / ".cache")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "download.lock")
    lock.acquire(timeout=600)
    try:
        if not location.onnx_file(folder):
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("HF_HOME", str(REPOSITORY / ".cache" / "hub"))
                fetch(name, folder)
    except Exception as error:
        skip_without(f"the model {name} ({type(error).__name__})")
    finally:
        lock.release()
    return folder


@pytest.fixture(scope="session")
def model_folder():
    return cached_model(defaults().embeddings.model, location.download)


@pytest.fixture(scope="session")
def reranker_folder():
    from echokeep.search.embeddings.fetch_reranker import fetch

    return cached_model(defaults().rerank.model, fetch)


@pytest.fixture
def model(sandbox, model_folder):
    """Switch the real model on. Ask for this before `app` or `call`."""
    sandbox.configure(embeddings={"enabled": True, "model": str(model_folder)})


@pytest.fixture
def reranker(sandbox, model, reranker_folder):
    """Switch the reranking model on too."""
    sandbox.configure(rerank={"enabled": True, "model": str(reranker_folder), "seconds": 60.0})
