"""Reading session files, and root causes as memories."""

import json

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.features.beetl.sessions import has_sessions
from echokeep.features.beetl.settings import BeetlSettings
from echokeep.services.settings import load_settings
from tests.support.beetl import opt_in, redactions, session, session_path
from tests.support.sandbox import write


def entries(call, project):
    return call("list", project=project)["entries"]


def test_only_a_finished_session_with_a_root_cause_is_a_memory(call, project):
    path = session(project, "2026-03-11-001")
    session(project, "open", status="investigating")
    session(project, "no-cause", rootCause=None)
    session(project, "hidden", rootCause="<private>not for agents</private>")
    (entry,) = entries(call, project)
    expected = {
        "title": "Login loops after refresh",
        "content": "Two tabs refresh the token at once",
        "kind": "beetl",
        "tier": "inscribed",
        "source": "beetl:2026-03-11-001",
        "date": "2026-03-11",
        "path": str(path),
    }
    assert {key: entry[key] for key in expected} == expected
    path.rename(session_path(project, "moved"))
    assert [moved["id"] for moved in entries(call, project)] == [entry["id"]]
    session_path(project, "moved").unlink()
    assert entries(call, project) == []


@pytest.mark.parametrize("now", [None, "[removed]", "<private>The zanzibar account was shared</private>"])
def test_redacted_text_leaves_the_store_and_the_mirror(call, project, sandbox, layer, clock, now):
    session(project, rootCause="The zanzibar account was shared")
    call("global.enable", project=project)
    assert b"zanzibar" in sandbox.stored_bytes()
    session(project, rootCause=now, events=redactions(clock.now))
    call("global.sync", project=project)
    assert b"zanzibar" not in sandbox.stored_bytes()
    assert "zanzibar" not in layer.everything()


def test_a_forgotten_root_cause_leaves_the_store(call, project, sandbox, layer):
    session(project, rootCause="The zanzibar account was shared")
    call("global.enable", project=project)
    call("forget", project=project, id=entries(call, project)[0]["id"], confirmed_by="--yes")
    assert b"zanzibar" not in sandbox.stored_bytes()
    session(project, rootCause="The zanzibar account was shared")
    call("global.sync", project=project)
    assert b"zanzibar" not in sandbox.stored_bytes()
    assert "zanzibar" not in layer.everything()


def test_a_bom_and_crlf_change_nothing(call, project, layer, codes):
    clean = session(project).read_text()
    write(session_path(project, "s2"), "\ufeff\r\n" + clean.replace('"s1"', '"s2"').replace("\n", "\r\n"))
    write(session_path(project, "._s1"), b"\0\5\26\7")
    call("global.enable", project=project)
    first, second = layer.sessions(project).values()
    assert (first | {"id": "s2"}, codes()) == (second, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"id": "s1",\n,}', "line 2, column 1"),
        ("[]", "not a JSON object"),
        ('{"status": "open"}', "`id`"),
        ('{"id": "s1", "Status": "open"}', "`status`"),
        ('{"id": "é"}'.encode("latin-1"), "not UTF-8"),
        ("{}".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_bad_session_is_a_finding_that_names_the_cause(call, project, content, cause):
    path = write(session_path(project), content)
    (finding,) = call("doctor")["findings"]
    assert (finding["code"], finding["path"]) == ("BEETL_SESSION_INVALID", str(path))
    assert cause in finding["message"]


def test_a_field_of_another_shape_is_left_out_and_named(call, project, layer):
    session(
        project, rootCause={"log": "planted"}, reporter="dev-b", attribution={"authors": ["dev-a", {"x": "planted"}]}
    )
    opt_in(project)
    (finding,) = call("doctor")["findings"]
    assert finding["message"].endswith("rootCause, attribution.authors")
    summary = layer.sessions(project)["s1"]
    assert (summary["reporter"]["name"], summary["attribution"]) == ("dev-b", {"authors": ["dev-a"]})
    assert "planted" not in layer.everything()


def test_a_link_out_of_the_project_is_not_read(call, project, sandbox):
    outside = session(sandbox.root / "elsewhere")
    session(project, "s2").with_name("s1.json").symlink_to(outside)
    assert [finding["code"] for finding in call("doctor")["findings"]] == ["SYMLINK_OUTSIDE"]
    assert call("blame", project=project)["sessions"] == 1


def test_the_glob_and_the_statuses_are_settings(app, call, project, sandbox):
    session(project, status="open")
    write(project / "bugs/a/BUG.json", json.dumps({"id": 7, "status": "Done", "rootCause": "A stale cache"}))
    assert entries(call, project) == []
    sandbox.configure(beetl={"session_glob": "bugs/*/bug.json", "terminal_statuses": ["done"]})
    app.settings = load_settings(sandbox.home.config)
    assert [entry["title"] for entry in entries(call, project)] == ["Session 7"]
    assert call("blame", project=project)["sessions"] == 1
    assert app.rescan(True) == 0


@pytest.mark.parametrize("glob", ["", "/etc/*.json", "../*.json", "bugs/**"])
def test_a_glob_must_name_files_inside_the_project(sandbox, glob):
    sandbox.configure(beetl={"session_glob": glob})
    with pytest.raises(EchokeepError, match="session_glob"):
        load_settings(sandbox.home.config)


@pytest.mark.parametrize(
    ("file", "glob", "expected"),
    [
        (".beetl/sessions/a.json", None, True),
        (".beetl/Sessions/2026/03/A.JSON", None, True),
        (".beetl/sessions/notes.md", None, False),
        (".beetl/sessions/.#a.json", None, False),
        (".beetl/sessions/a.json/inside.txt", None, False),
        (".beetl/config.json", ".beetl/*.json", False),
        ("a/b/bugs/1.json", "**/bugs/*.json", True),
        ("a/b/1.json", "*/*.json", False),
    ],
)
def test_has_sessions(project, file, glob, expected):
    write(project / file, "{}")
    (project / "loop").symlink_to(project)
    assert has_sessions(project, BeetlSettings(session_glob=glob) if glob else BeetlSettings()) is expected
    assert not has_sessions(project / "absent", BeetlSettings())
