from pathlib import Path

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.sources.echoes import swapping
from tests.support.sandbox import append, commit_all, echoes, entry, git, write


@pytest.fixture(autouse=True)
def short_quiet(sandbox):
    sandbox.configure(upkeep={"compact_quiet_seconds": 0.02})


@pytest.fixture
def saved(call, project):
    return call("save", project=project, content="The pool holds 10 connections.", when=["path:db/**"])["entry"]


@pytest.fixture
def edit(call, project, saved):
    return lambda **change: call("edit", **{"project": project, "id": saved["id"]} | change)


@pytest.mark.parametrize(("top", "newline"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_only_the_entrys_bytes_change_and_its_id_stays(saved, edit, call, project, top, newline):
    file = Path(saved["path"])
    before = top + (file.read_bytes() + b"\n\n" + entry("Other", "Größe.  ").encode()).replace(b"\n", newline)
    file.write_bytes(before)
    after = edit(content="The pool holds 20 connections.")["entry"]
    assert file.read_bytes() == before.replace(b"holds 10", b"holds 20")
    assert (after["id"], after["title"], after["tags"]) == (saved["id"], after["content"], saved["tags"])
    assert len(call("list", project=project)["entries"]) == 2
    assert not edit(content=after["content"])["changed"]


def test_an_entry_that_another_writer_appends_meanwhile_survives(saved, edit, monkeypatch):
    file, exchange = Path(saved["path"]), swapping.exchange
    monkeypatch.setattr(swapping, "exchange", lambda *paths: (append(file, entry("Late")), exchange(*paths)))
    edit(title="Pool", content="It holds 20.")
    assert "It holds 20." in file.read_text()
    assert file.read_text().endswith(entry("Late"))


def test_a_secret_in_the_new_text_never_reaches_the_file(saved, edit):
    edit(content="Connect with postgres://shop:hunter2hunter2@db.example/shop")
    assert "hunter2" not in Path(saved["path"]).read_text()


def test_an_end_date_can_be_set_moved_by_saving_again_and_removed(saved, edit, call, project):
    assert "until:2027-01-09" in edit(until="9 Jan 2027")["entry"]["tags"]
    again = call("save", project=project, content=saved["content"], until="2027-02-01")
    assert [tag for tag in again["entry"]["tags"] if "until" in tag] == ["until:2027-02-01"]
    assert edit(until="none")["entry"]["tags"] == saved["tags"]


def test_what_cannot_be_edited_safely_is_left_untouched(saved, edit, call, project):
    write(echoes(project), entry("An agent's"))
    other = next(each for each in call("list", project=project)["entries"] if each["id"] != saved["id"])
    call("verdict.give", project=project, id=call("save", project=project, content="Six wrong words of 1 text.")["id"],
         kind="rejected", reason="no", confirmed_by="--yes")  # fmt: skip
    file = Path(saved["path"])
    for change, cause in (
        ({"id": other["id"]}, "not saved by echokeep"),
        ({"seen": "something else"}, "while you were editing"),
        ({"content": "Six wrong words of 1 text."}, "ruled out"),
        ({"content": " "}, "nothing to save"),
    ):
        before = file.read_bytes()
        with pytest.raises(EchokeepError, match=cause):
            edit(**{"content": "New."} | change)
        assert file.read_bytes() == before
    by_hand = file.read_text().replace("connections.\n", "connections.\n<private>ask Ops</private>\n")
    write(file, by_hand)
    with pytest.raises(EchokeepError, match="added by hand"):
        edit(content="New.")
    assert file.read_text() == by_hand


@pytest.mark.parametrize("where", [{"personal": True}, {"scope": "global"}])
def test_personal_and_global_entries_can_be_edited(call, project, where):
    first = call("save", project=project, content="Answer briefly.", **where)
    edited = call("edit", project=project, id=first["id"], content="Answer in one line.")["entry"]
    assert (edited["id"], edited["state"], edited["content"]) == (first["id"], "active", "Answer in one line.")


@pytest.mark.parametrize("own_files", [False, True])
def test_compact_moves_retired_entries_only_when_asked(call, project, own_files):
    if own_files:
        git(project, "init", "-q")
        write(project / "a.txt", "a")
        commit_all(project)
        git(project, "branch", "second")
    wrong, old = (call("save", project=project, content=text)["id"] for text in ("Zebras moo.", "Walrus first."))
    call("save", project=project, content="Narwhal second.", supersedes=old)
    call("verdict.give", project=project, id=wrong, kind="rejected", reason="no", confirmed_by="--yes")
    assert call("compact", project=project)["moved"] == 0
    assert call("compact", project=project, retired=True)["moved"] == 2
    folder = echoes(project, "saved").parent
    (live,) = (file.read_text() for file in folder.glob("*.md"))
    (archive,) = (file.read_text() for file in folder.glob("archive/*.md"))
    assert [word in live for word in ("Zebras", "Walrus", "Narwhal")] == [False, False, True]
    assert [word in archive for word in ("Zebras", "Walrus", "Narwhal")] == [True, True, False]
    assert [call("show", project=project, id=each)["state"] for each in (wrong, old)] == ["rejected", "superseded"]
