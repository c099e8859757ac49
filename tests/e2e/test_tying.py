import pytest

from tests.support.sandbox import commit_all, wait_until, write


@pytest.mark.parametrize("running", [False, True])
def test_code_deleted_soon_after_a_save_still_marks_the_entry(sandbox, project, running):
    sandbox.configure(code={"stale_seconds": 3600}, logs={"level": "debug"})
    cited = write(project / "pool.py", "def size():\n    return 4\n")
    commit_all(project)
    if running:
        daemon = sandbox.start(project)
        wait_until(lambda: daemon.events("job.finished", job="stale"))
    saved = sandbox.json("save", "The pool is sized in `pool.py`.")
    if running:
        wait_until(lambda: any(event["tied"] for event in daemon.events("job.finished", job="stale")))
    cited.unlink()
    commit_all(project)
    assert [entry["id"] for entry in sandbox.json("stale")["entries"]] == [saved["id"]]
