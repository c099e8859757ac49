import json
import shutil
import threading
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import pytest
import structlog
from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from daemon.log_reader import LogReader, Wanted
from daemon.logs import configure_logs
from echokeep.model.settings.daemon import Logs
from tests.support.sandbox import append, write

log = structlog.get_logger()
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def home(sandbox):
    sandbox.home.create()
    configure_logs(sandbox.home, Logs(), to_stderr=True)
    yield sandbox.home
    configure_logs(sandbox.home, Logs(), to_stderr=False)


@pytest.fixture
def reader(home):
    with closing(LogReader(home.log, following=True)) as opened:
        yield opened


def logged(home):
    return [json.loads(line) for line in home.log.read_text().splitlines()]


def count(start, stop):
    for number in range(start, stop):
        log.info("test.counted", number=number)


def numbers(events):
    return [event["number"] for event in events]


def test_event_is_one_json_line_in_the_file_and_on_stderr(home, capsys):
    log.debug("test.hidden")
    log.warning("test.shown", path=Path("/a\nb"), count=2)
    [event] = logged(home)
    assert capsys.readouterr().err == home.log.read_text()
    assert datetime.fromisoformat(event.pop("timestamp")).utcoffset() == timedelta(0)
    assert event == {"level": "warning", "event": "test.shown", "path": "/a\nb", "count": 2}


def test_repeated_failure_is_logged_at_a_falling_rate_and_hides_no_other(home):
    for _ in range(100):
        log.error("test.failed", path=f"{home.log}", error="no")
        log.info("test.worked", error=None)
    log.error("test.failed", path=f"{home.log}.other", error="no")
    failures = [event.get("repeats") for event in logged(home) if event["level"] == "error"]
    assert failures == [None, 2, 4, 8, 16, 32, 64, None]
    assert len(logged(home)) == 100 + len(failures)


def test_secret_is_logged_in_no_kind_of_field(home):
    log.info("test.leaked", plain=TOKEN, listed=[TOKEN], nested={"a": (TOKEN,)}, path=Path(TOKEN))
    assert len(logged(home)) == 1
    assert TOKEN not in home.log.read_text()


def test_traceback_does_not_quote_the_values_of_a_statement(app):
    body = "words of an entry"
    try:
        with app.store.write() as db:
            db.run(text("INSERT INTO nowhere VALUES (:body)").bindparams(body=body))
    except OperationalError as error:
        assert body in str(error)
        log.exception("test.failed")
    assert "test_logs.py" in logged(app.home)[-1]["exception"]
    assert body not in app.home.log.read_text()


def test_rotation_bounds_the_files_and_keeps_them_private(home, reader):
    configure_logs(home, Logs(file_bytes=1000, files=2), to_stderr=False)
    count(0, 100)
    files = {file.name: file.stat() for file in home.log_dir.iterdir()}
    assert files.keys() == {"echokeep.log", "echokeep.log.1", "echokeep.log.2"}
    assert all(info.st_size <= 1000 and info.st_mode & 0o777 == 0o600 for info in files.values())
    assert numbers(reader.latest(Wanted(), 15)) == list(range(85, 100))


def test_log_comes_back_after_its_folder_is_deleted(home, reader):
    count(0, 1)
    reader.latest(Wanted(), 0)
    count(1, 2)
    shutil.rmtree(home.log_dir)
    count(2, 3)
    assert numbers(logged(home)) == [2]
    assert numbers(reader.news(Wanted())) == [1, 2]


def test_follower_sees_each_event_once_across_many_rotations_between_reads(home, reader):
    configure_logs(home, Logs(file_bytes=500, files=30), to_stderr=False)
    assert reader.latest(Wanted(), 10) == []
    for start, stop in ((0, 3), (3, 80), (80, 80), (80, 86)):
        count(start, stop)
        assert numbers(reader.news(Wanted())) == list(range(start, stop))


def test_follower_keeps_up_with_a_writer_that_rotates_as_it_reads(home, reader):
    configure_logs(home, Logs(file_bytes=2000, files=100), to_stderr=False)
    writer = threading.Thread(target=count, args=(0, 1500))
    writer.start()
    seen = []
    while writer.is_alive():
        seen += reader.news(Wanted())
    assert numbers([*seen, *reader.news(Wanted())]) == list(range(1500))


def test_half_written_line_waits_and_a_damaged_one_is_shown(home, reader):
    line = json.dumps({"timestamp": "2026-06-01T12:00:00Z", "level": "info", "event": "a.b"})
    write(home.log, b"\xff{cut\n[1]\n\n" + line[:20].encode())
    assert [event["line"] for event in reader.latest(Wanted(), 10)] == ["\ufffd{cut", "[1]"]
    append(home.log, line[20:] + "\n")
    assert list(reader.news(Wanted())) == [json.loads(line)]
    write(home.log, "")
    assert list(reader.news(Wanted())) == []
    append(home.log, line + "\n")
    assert list(reader.news(Wanted())) == [json.loads(line)]


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        (Wanted(level="warning"), [2, 3]),
        (Wanted(events=("job",)), [1, 2]),
        (Wanted(events=("*.failed", "jobs.listed")), [2, 3, 4]),
        (Wanted(project=Path("/w/app")), [1, 3]),
        (Wanted("error", ("job",), Path("/w/app")), []),
    ],
)
def test_filters(home, reader, wanted, expected):
    log.info("job.finished", number=1, project="/w/app", path="/w/worktree/x")
    log.error("job.failed", number=2, project="/w/app2")
    log.warning("observation.failed", number=3, path="/w/app/x")
    log.info("jobs.listed", number=4)
    assert numbers(reader.latest(wanted, 10)) == expected
