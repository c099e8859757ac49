from echokeep.store import backups, files
from echokeep.store.projects import GLOBAL

RULE = "The walrus cluster is behind the quokka proxy."


def every_byte(sandbox):
    return b"".join(file.read_bytes() for file in sandbox.home.data_dir.rglob("*.db*"))


def test_off_keeps_what_was_read_and_reads_no_more(session, history, found):
    one = session().ask("The walrus plan")
    assert found("walrus")
    assert history("off")["sessions"] == 1
    one.ask("More of the walrus")
    assert found("walrus") == ["The walrus plan"]
    history("on")
    assert len(found("walrus")) == 2


def test_erasing_reaches_the_backups_and_the_suggestions(session, history, app, sandbox, clock):
    for _ in range(3):
        session().ask("The walrus plan").run("make", "walrus: command not found")
    history("on")
    backups.take(app.store.path, "manual", now=clock())
    assert b"walru" in every_byte(sandbox)
    assert history("off", erase=True)["sessions"] == 0
    assert b"walru" not in every_byte(sandbox)
    assert history("on")["sessions"] == 3


def test_forget_reaches_history_for_good(session, found, call, app, project, sandbox, clock):
    session().ask(f"Mind this: {RULE.lower().replace(' is ', ' is   ')} Then deploy.")
    assert found("quokka")
    backups.take(app.store.path, "manual", now=clock())
    saved = call("save", project=project, content=RULE, title="Proxy")
    call("forget", project=project, id=saved["id"], confirmed_by="--yes")
    assert b"quokka" not in every_byte(sandbox)
    with app.store.write() as db:
        files.invalidate(db, GLOBAL)
    session().ask(f"remember: {RULE}").run(f'echokeep save "{RULE}"').answer(f"Noted. {RULE} Next?")
    assert found("deploy") == ["Mind this: [FORGOTTEN]. Then deploy."]
    assert len(found("forgotten")) == 4 and b"quokka" not in every_byte(sandbox)


def test_old_history_is_deleted_and_not_read(session, history, found, call, clock):
    session(731).ask("walrus too old")
    session(729).ask("walrus nearly too old")
    session(1).ask("walrus new")
    assert len(found("walrus")) == 2
    clock.advance(days=2)
    call("job.run", name="history", dry_run=True)
    assert len(found("walrus")) == 2
    call("job.run", name="history")
    assert found("walrus") == ["walrus new"] and history("status")["sessions"] == 1
