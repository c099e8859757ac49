"""The mirror and the registry."""

import json
import shutil

import pytest

from echokeep.base.errors import EchokeepError
from echokeep.base.files import stamp
from echokeep.base.locks import FileLock
from echokeep.memory import projects
from tests.support.beetl import digest, opt_in, session, slug_of
from tests.support.sandbox import write


@pytest.fixture
def mirrored(call, project):
    session(project)
    return call("global.enable", project=project)


def test_the_files_have_the_documented_shape(mirrored, project, layer):
    path = project / ".beetl/sessions/s1.json"
    entry = {
        "path": str(project),
        "lastSyncAt": "2026-06-01T12:00:00Z",
        "lastSyncError": None,
        "terminalHashes": {"s1": digest(path)},
    }
    assert json.loads(layer.registry.read_text()) == {"version": 1, "projects": {slug_of(project): entry}}
    assert json.loads(layer.mirror(project).read_text()) == {
        "version": 1,
        "slug": slug_of(project),
        "path": str(project),
        "sessions": [json.loads(path.read_text())],
    }
    assert {path.stat().st_mode & 0o077 for path in (layer.folder, *layer.folder.rglob("*"))} == {0}


def test_nothing_is_written_when_nothing_changed(mirrored, call, project, layer, clock):
    paths = (layer.registry, layer.mirror(project), project / ".beetl/config.json")
    before = list(map(stamp, paths))
    clock.advance(days=1)
    session(project)
    call("global.enable", project=project)
    assert call("job.run", name="mirror-sync")["changed"] == 0
    assert list(map(stamp, paths)) == before


def test_a_dry_run_writes_nothing(mirrored, app, project, layer):
    from jobs.beetl_sync import mirror_sync

    shutil.rmtree(layer.folder)
    assert mirror_sync(app, dry_run=True)["changed"] == 1
    assert not layer.folder.exists()
    assert mirror_sync(app, dry_run=False)["changed"] == 1
    assert list(layer.sessions(project)) == ["s1"]


def test_unknown_keys_and_an_existing_slug_are_kept(call, project, layer):
    session(project)
    config = write(project / ".beetl/config.json", '\ufeff{"name": "é \\ud800",\r\n"global": {"x": 1}}')
    other = {"path": "/nowhere", "colour": "red"}
    layer.register({"old-slug": {"path": f"{project}/", "pinned": True}, "other": other}, owner="dev-a")
    identity = write(layer.folder / "config.json", "not ours")
    mirror = write(layer.folder / "mirror/old-slug/sessions.json", '{"version": 1, "path": "", "sessions": [], "x": 2}')
    assert call("global.enable", project=project)["slug"] == "old-slug"
    assert json.loads(config.read_text()) == {"name": "é \ud800", "global": {"x": 1, "enabled": True}}
    registry = json.loads(layer.registry.read_text())
    assert (registry["owner"], list(registry["projects"])) == ("dev-a", ["old-slug", "other"])
    assert registry["projects"]["old-slug"]["pinned"] and registry["projects"]["other"] == other
    assert json.loads(mirror.read_text())["x"] == 2
    assert identity.read_text() == "not ours"


def test_a_slug_that_another_project_has_is_not_taken(call, project, layer):
    layer.register({slug_of(project): {"path": "/moved"}})
    slug = call("global.enable", project=project)["slug"]
    assert {key: entry["path"] for key, entry in layer.entries().items()} == {
        slug_of(project): "/moved",
        slug: str(project),
    }


def test_a_linked_registry_stays_a_link(mirrored, call, project, layer, sandbox):
    real = layer.registry.rename(sandbox.root / "dotfiles.json")
    layer.registry.symlink_to(real)
    session(project, "s2")
    call("global.sync", project=project)
    assert layer.registry.is_symlink() and "s2" in real.read_text()


@pytest.mark.parametrize("content", [b"", b'{"version": 1, "proj', b"\0\0", b"\xff", b"[" * 100_000], ids=range(5))
def test_a_corrupt_registry_waits_for_repair(mirrored, call, project, layer, codes, content):
    hashes = layer.hashes(project)
    write(layer.registry, content)
    assert call("global.sync", project=project)["warnings"][0]["code"] == "GLOBAL_SYNC_FAILED"
    assert codes() == ["GLOBAL_REGISTRY_CORRUPT", "GLOBAL_SYNC_FAILED"]
    assert layer.registry.read_bytes() == content
    call("global.repair")
    assert (layer.folder / "registry.json.20260601T120000Z.bak").read_bytes() == content
    assert (codes(), layer.hashes(project)) == ([], hashes)


def test_repair_keeps_every_backup_and_skips_bad_mirrors(mirrored, call, project, layer):
    assert not call("global.repair")["repaired"]
    bad = write(layer.folder / "mirror/bad/sessions.json", "{")
    write(layer.folder / "mirror/away/sessions.json", '{"version": 1, "path": "/away", "sessions": []}')
    for content in ("first", "second"):
        write(layer.registry, content)
        reply = call("global.repair")
    assert reply["restored"] == ["away", slug_of(project)]
    assert [(w["code"], w["path"]) for w in reply["warnings"]] == [("GLOBAL_MIRROR_CORRUPT", str(bad))]
    assert sorted(backup.read_text() for backup in layer.folder.glob("*.bak")) == ["first", "second"]


@pytest.mark.parametrize(
    "document",
    [
        [],
        {},
        {"version": 2, "projects": {}},
        {"version": 1, "projects": []},
        {"version": 1, "projects": {"a": {"root": "/a"}}},
        {"version": 1, "projects": {"../..": {"path": "/a"}}},
        {"version": 1, "projects": {"a": {"path": "/a", "terminalHashes": {"s1": {"sha": "0"}}}}},
    ],
)
def test_an_unknown_registry_is_never_written(call, project, layer, codes, document):
    write(layer.registry, json.dumps(document))
    assert "GLOBAL_REGISTRY_UNSUPPORTED" in call("global.enable", project=project)["lastSyncError"]
    assert codes() == ["GLOBAL_REGISTRY_UNSUPPORTED", "GLOBAL_SYNC_FAILED"]
    for operation, arguments in (("global.repair", {}), ("global.purge", {"project": project})):
        with pytest.raises(EchokeepError) as raised:
            call(operation, **arguments)
        assert raised.value.code == "GLOBAL_REGISTRY_UNSUPPORTED"
    assert layer.registry.read_text() == json.dumps(document)
    assert not list(layer.folder.glob("*.bak"))


def test_a_held_lock_is_a_stored_error_until_a_sync_succeeds(mirrored, app, call, project, layer, codes):
    beetl = app.settings.beetl.model_copy(update={"lock_seconds": 0})
    app.settings = app.settings.model_copy(update={"beetl": beetl})
    lock = FileLock(layer.folder / ".echokeep.lock")
    assert lock.acquire()
    session(project, "s2")
    status = call("global.status", project=project)
    assert (status["mirror"], codes()) == ("stale", ["GLOBAL_SYNC_FAILED"])
    assert "GLOBAL_LOCKED" in status["lastSyncError"]
    lock.release()
    call("job.run", name="mirror-sync")
    status = call("global.status", project=project)
    assert (status["mirror"], status["lastSyncError"], codes()) == ("current", None, [])


def test_purge_takes_a_corrupt_mirror_and_spares_other_projects(mirrored, call, project, layer, sandbox):
    other = session(sandbox.root / "other" / "project").parents[2]
    call("global.enable", project=other)
    write(layer.mirror(project), "{")
    assert [call("global.purge", project=project)["purged"] for _ in range(2)] == [True, False]
    assert slug_of(project) not in layer.everything()
    assert list(layer.sessions(other)) == list(layer.hashes(other)) == ["s1"]


def test_a_deleted_project_can_be_purged_and_its_parent_is_spared(mirrored, call, project, layer):
    inner = session(project / "inner").parents[2]
    call("global.enable", project=inner)
    call("project.remove", project=inner)
    shutil.rmtree(inner)
    assert call("global.purge", project=inner)["purged"]
    assert list(layer.entries()) == [slug_of(project)]


def test_a_removed_project_is_not_added_again_from_the_registry(mirrored, call, project, layer):
    call("project.remove", project=project)
    layer.register(layer.entries())
    call("job.run", name="mirror-sync")
    assert call("project.list")["projects"] == []


def test_a_clone_that_was_only_used_is_not_mirrored(app, call, sandbox, layer):
    clone = opt_in(session(sandbox.root / "clone").parents[2]).parents[1]
    for operation in ("global.init", "global.status"):
        assert not call(operation, project=clone)["added"]
    projects.ensure(app, clone)
    assert [w["code"] for w in call("global.sync", project=clone)["warnings"]] == ["GLOBAL_NOT_ENABLED"]
    assert not layer.folder.exists()
    call("project.add", paths=[clone])
    assert list(layer.sessions(clone)) == ["s1"]


def test_the_flag_set_by_hand_after_disable_mirrors_again(mirrored, call, project, layer, codes):
    call("global.disable", project=project)
    opt_in(project)
    assert (codes(), list(layer.sessions(project))) == ([], ["s1"])


@pytest.mark.parametrize("content", ["{", "[]", '{"global": true}', '{"global": {"enabled": "false"}}'])
def test_a_bad_config_is_neither_consent_nor_overwritten(call, project, layer, codes, content):
    session(project)
    config = write(project / ".beetl/config.json", content)
    assert codes() == ["BEETL_CONFIG_INVALID"]
    with pytest.raises(EchokeepError) as raised:
        call("global.enable", project=project)
    assert (raised.value.path, config.read_text(), layer.folder.exists()) == (str(config), content, False)


def test_the_users_identity_is_not_a_projects_config(call, layer):
    identity = write(layer.folder / "config.json", "{}")
    with pytest.raises(EchokeepError, match="global layer itself"):
        call("global.enable", project=layer.folder.parent)
    assert identity.read_text() == "{}"
