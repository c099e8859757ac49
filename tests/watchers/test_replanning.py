import threading

from tests.support.sandbox import wait_until
from watchers import watcher as watching
from watchers.watcher import Watcher


def test_adding_a_project_plans_it_at_once_and_the_others_after_a_rest(app, call, sandbox, monkeypatch):
    monkeypatch.setattr(watching, "_REST", 10**9)
    planned, real = [], watching.targets
    monkeypatch.setattr(watching, "targets", lambda ctx, each: planned.append(each and each.path) or real(ctx, each))
    watcher = Watcher(app)
    app.replan_watches = watcher.replan
    thread = threading.Thread(target=watcher.run)
    thread.start()
    try:
        assert watcher.ready.wait(60)
        planned.clear()
        added = [sandbox.root / name for name in ("second", "third")]
        for folder in added:
            folder.mkdir()
            call("project.add", paths=[folder])
            wait_until(lambda: folder in planned)  # noqa: B023
        assert planned == added

        watcher._rested = 0
        watcher.wake()
        wait_until(lambda: {None, sandbox.project} <= set(planned))
    finally:
        app.stopping.set()
        watcher.wake()
        thread.join()
