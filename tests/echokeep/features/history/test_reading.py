from concurrent.futures import ThreadPoolExecutor

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.features.history import reading
from echokeep.store import queue
from tests.support.sandbox import append, commit_all, git, write
from watchers.rescan import rescan


@pytest.fixture
def lines_read(monkeypatch):
    lines, parsed = [], reading.parsed
    monkeypatch.setattr(reading, "parsed", lambda line: lines.append(line) or parsed(line))
    return lines


def test_nothing_is_read_until_history_is_on(session, call, project, sandbox):
    session().ask("The walrus plan")
    call("run.once", paths=[])
    reply = call("history.search", project=project, query="walrus")
    assert reply["results"] == [] and "history on" in reply["notices"][0]
    assert b"walrus" not in sandbox.stored_bytes()
    assert call("history.on", project=project)["sessions"] == 1
    assert call("search", project=project, query="walrus")["results"] == []


def test_only_what_was_appended_is_read(session, kept, lines_read):
    one = session().ask("One").answer("Two")
    kept()
    lines_read.clear()
    one.ask("Three")
    assert [text for _, text in kept()] == ["One", "Two", "Three"] and len(lines_read) == 1


def test_broken_lines_are_passed_over_and_a_half_written_one_waits(session, kept, monkeypatch):
    monkeypatch.setattr(reading, "LINE_BYTES", 5000)
    one = session().ask("One").ask("long " * 3000).ask("Two \ud800\0").ask("Three")
    first, *others, last = one.path.read_bytes().splitlines()
    junk = [b"", b"\0\xff\xfe", b"[1]", b'{"type":"new"}', b"[" * 4000, first[:50]]
    one.path.write_bytes(b"\r\n".join([b"\xef\xbb\xbf" + first, *junk, *others, last[:60]]))
    assert [text for _, text in kept()] == ["One", "Two ?"]
    append(one.path, last[60:].decode())
    assert [text for _, text in kept()] == ["One", "Two ?", "Three"]


def test_history_outlives_a_rewritten_and_a_deleted_transcript(session, kept, app):
    one = session().ask("One").run("make", "no rule")
    before = kept()
    one.path.write_text("".join(one.path.read_text().splitlines(keepends=True)[1:]))
    one.ask("Two, and long enough to pass the old end " * 9)
    assert kept()[:2] == before and len(kept()) == 3
    one.path.unlink()
    assert len(kept()) == 3
    assert rescan(app) == []


def test_a_large_transcript_goes_in_steps_that_a_save_does_not_wait_for(
    session, history, kept, app, call, project, monkeypatch
):
    monkeypatch.setattr(reading, "STEP_BYTES", 1)
    one = session()
    for number in range(15):
        one.run(f"make {number}", f"no rule {number}")
    rescan(app)
    app.worker.step()
    write(project / ".rune/echoes/a/MEMORY.md", "## Inscribed — A\n\nText\n")
    rescan(app)
    app.worker.step()
    with app.store.read() as db:
        assert [row.kind for row in queue.observations(db, "pending")] == ["claude_transcript"]
    assert call("save", project=project, content="A lesson")["status"] == "saved"
    assert history("status")["events"] == 1 and history("status")["unread_bytes"] > 0
    assert kept() == [("agent", f"make {number}", "failed", f"no rule {number}") for number in range(15)]


def test_a_step_ends_early_while_a_request_is_open(session, history, app):
    one = session()
    for _ in range(10):
        one.answer("word " * 10_000)
    rescan(app)
    with app.requests.answering(), ThreadPoolExecutor() as worker:
        worker.submit(app.worker.step).result()
    assert history("status")["events"] == 2
    app.worker.step()
    assert history("status")["events"] == 10


def test_sessions_go_to_the_project_in_which_they_began(session, call, project, sandbox, lines_read):
    commit_all(write(project / "sub/a", "a").parents[1])
    git(project, "worktree", "add", "-q", worktree := sandbox.root / "tree")
    call("project.add", paths=[project])
    (neighbour := sandbox.root / "project-two").mkdir()
    call("project.add", paths=[neighbour])
    for folder in (project / "sub", worktree):
        session(folder=folder).ask("Ours")
    session(folder=neighbour).ask("Theirs").ask("Unread")
    brought = session()
    brought.folder = sandbox.root / "on/another/machine"
    brought.edit("src/a.py")
    assert call("history.on", project=project)["sessions"] == 3
    assert call("history.show", project=project, session=brought.session)["files"] == ["src/a.py"]
    assert b"Theirs" not in sandbox.stored_bytes() and not any(b"Unread" in line for line in lines_read)
    assert call("history.on", project=neighbour)["events"] == 2
    with pytest.raises(EchokeepError, match="no session"):
        call("history.show", project=neighbour, session=brought.session)


def test_a_secret_is_in_no_byte_of_the_store(session, found, sandbox):
    token = "ghp_" + "z9" * 18
    one = session().ask(f"Deploy with {token} <private>and hunter two</private>").answer(f"Using {token}")
    one.run(f"TOKEN={token} deploy", f"{'x ' * 292}{token}\nerror: {token} is invalid here")
    one.ask("word " * 3274 + token)
    assert "Deploy with [REDACTED]" in found("deploy")
    assert b"z9z9" not in sandbox.stored_bytes() and b"hunter" not in sandbox.stored_bytes()


def test_search_ranks_filters_and_says_how_to_resume(session, history, found, project, clock):
    old = session(40, branch="login").ask("The login test is flaky").edit("src/auth/login.py")
    old.run("make flaky").run("make flaky")
    session(2, branch="main").ask("Retry flaky uploads").answer("The test of uploads passes")
    [best] = history("search", query="what did we try for the flaky login test?")["results"]
    assert (best["session"], best["client"], best["speaker"]) == (old.session, "claude", "person")
    assert best["resume"] == f"cd {project} && claude --resume {old.session}"
    assert found("flaky")[2:] == ["make flaky"]
    day = old.at.date().isoformat()
    for only_old in ({"until": day}, {"branch": "login"}, {"file": "login.py"}, {"file": f"{project}/src/auth"}):
        assert found("flaky", **only_old) == ["The login test is flaky", "make flaky"]
    assert found("flaky", since=session(3).at.date().isoformat()) == ["Retry flaky uploads"]
    assert found(file="gin.py") == found("flaky", client="codex") == found('" OR * NEAR(') == []
    assert found(file="src") == ["src/auth/login.py"] and found(limit=1) == ["Retry flaky uploads"]
    around = history("show", session=old.session[:8], around=best["event"] + 2, limit=1)
    assert (around["offset"], around["total"], around["events"][0]["text"]) == (2, 4, "make flaky")


def test_history_is_not_exported(session, found, call, tmp_path):
    session().ask("The walrus plan")
    assert found("walrus")
    call("export", file=tmp_path / "out.jsonl")
    assert "walrus" not in (tmp_path / "out.jsonl").read_text()
