import shutil

import pytest

from echokeep.base.errors import EchokeepError
from tests.support.sandbox import commit_all, echoes, entry, git, write


@pytest.fixture
def known(call, project):
    write(project / "pool.py", "def size():\n    return 8\n")
    write(project / "cache.py", "def ttl():\n    return 60\n")
    write(echoes(project), entry("Pool", "See `pool.py`.") + entry("Cache", "See `cache.py`."))
    commit_all(project)
    call("list", project=project)
    return project


def advice(call, folder):
    with pytest.raises(EchokeepError) as refusal:
        call("search", project=folder, query="pool")
    return refusal.value.fix


@pytest.mark.parametrize("how", ["renamed", "cloned"])
def test_a_move_is_recognised_and_the_merge_offered(call, known, how):
    new = known.with_name("moved")
    if how == "renamed":
        known.rename(new)
    else:
        git(known, "clone", "-q", known, new)
        shutil.rmtree(known)
    offer = f"echokeep project merge {known} {new}"
    assert offer in advice(call, new / ".rune")
    assert offer in " ".join(call("search", project=new, query="pool", scope="all")["notices"])
    assert offer in next(found["fix"] for found in call("doctor")["findings"] if found["code"] == "PROJECT_MISSING")
    assert offer in call("hook.event", event="session-start", project=new, session="one")["context"]
    call("project.add", paths=[new])
    assert offer in call("hook.event", event="session-start", project=new, session="two")["context"]


def test_an_unrelated_repository_is_not_taken_for_it(call, known):
    shutil.rmtree(known)
    other = known.with_name("other")
    write(echoes(other), entry("Something else"))
    commit_all(other)
    assert "project add" in advice(call, other)


def test_stale_marks_and_kept_entries_survive_the_merge(call, known):
    def stale(folder):
        call("job.run", name="stale")
        return {each["title"]: bool(each["stale"]) for each in call("list", project=folder)["entries"]}

    call("save", project=known, title="Kept", content="Cleaned away.")
    git(known, "clean", "-qfd")
    (known / "pool.py").unlink()
    commit_all(known)
    assert stale(known) == {"Pool": True, "Cache": False, "Kept": False}
    new = known.rename(known.with_name("moved"))
    (new / "cache.py").unlink()
    commit_all(new)
    call("project.merge", project=new, source=known, apply=True)
    assert call("list", project=new)["entries"][0]["stale"]
    assert stale(new) == {"Pool": True, "Cache": True, "Kept": False}
    assert call("kept.list", project=new)["kept"][0]["path"] == str(echoes(new, "saved"))
