import shutil
import threading
from types import SimpleNamespace

from watchdog.events import DirModifiedEvent

from tests.support.sandbox import append, echoes, entry, wait_until, write
from watchers.portable import PortableBackend, _Handler
from watchers.watcher import Watcher


def test_the_backend_for_other_systems_follows_appends_and_new_folders(app, call, project):
    watcher = Watcher(app, PortableBackend)
    thread = threading.Thread(target=watcher.run)
    thread.start()
    app.running = True  # so that only the watcher notices changes

    def wait_for(*titles):
        def arrived():
            app.worker.drain(lambda row: True, app.progress)
            return tuple(e["title"] for e in call("list", project=project)["entries"]) == titles

        wait_until(arrived)

    try:
        assert watcher.ready.wait(60)
        for title in ("First", "Replaced"):
            shutil.rmtree(project / ".rune", ignore_errors=True)
            write(echoes(project), entry(title))
            wait_for(title)
            append(echoes(project), entry("Appended"))
            wait_for(title, "Appended")
    finally:
        app.stopping.set()
        watcher.wake()
        thread.join()


def test_a_subfolder_is_noticed_from_the_one_event_that_macos_sends_for_it(project):
    heard = []
    listener = SimpleNamespace(changed=lambda folder, name, structural: heard.append((name, structural)))
    (project / "old").mkdir()
    (project / "kept").mkdir()
    handler = _Handler(str(project), listener)
    write(project / "file.md", "")
    handler.dispatch(DirModifiedEvent(str(project)))
    assert heard == []
    (project / "old").rename(project / "new")
    handler.dispatch(DirModifiedEvent(str(project)))
    assert sorted(heard) == [("new", True), ("old", True)]
