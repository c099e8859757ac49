"""Project scope on the server, as ordinary roles meet it, and the connection's conventions."""

import stat

import pytest

from bench.postgres import GUARDED, OWNER
from echokeep.base.errors import EchokeepError
from echokeep.features.team import address
from tests.support.sandbox import entry, write
from tests.support.team import NAME, PASSWORD


def code_of(action, *arguments, **options):
    with pytest.raises(EchokeepError) as raised:
        action(*arguments, **options)
    return raised.value.code


@pytest.mark.parametrize("has_another_project", [False, True])
def test_a_role_without_a_grant_sees_and_changes_nothing_in_raw_sql(machine, database, has_another_project):
    from psycopg.errors import InsufficientPrivilege

    machine("dev-a", entry("One"))
    if has_another_project:
        machine(OWNER, enable=False).call("team.grant", role="outsider", name="another")
    ((project,),) = database.sql(f"SELECT id FROM echokeep.projects WHERE name = '{NAME}'")
    before = database.dump()

    def sql(statement):
        return database.sql(statement, role="outsider")

    assert sql("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user") == [(False,)]
    assert len(database.sql("SELECT * FROM echokeep.records", role="dev-b")) == 1
    assert sql("SELECT * FROM echokeep.records") == []
    assert sql("SELECT name FROM echokeep.projects") == [("another",)] * has_another_project
    assert sql(f"SELECT * FROM echokeep.members WHERE project = '{project}'") == []
    assert sql("UPDATE echokeep.records SET body = '{}' RETURNING key") == []
    for statement in (
        f"INSERT INTO echokeep.records (project, kind, key, body) VALUES ('{project}', 'entry', 'k', '{{}}')",
        f"INSERT INTO echokeep.members VALUES ('{project}', 'outsider')",
        "INSERT INTO echokeep.projects (name) VALUES ('mine')",
        "DELETE FROM echokeep.records",
        "UPDATE echokeep.version SET oldest_client = 9",
    ):
        with pytest.raises(InsufficientPrivilege):
            sql(statement)
    with pytest.raises(InsufficientPrivilege):
        database.sql("UPDATE echokeep.projects SET name = 'renamed'", role="dev-a")
    assert database.dump() == before


def test_grant_and_revoke(machine):
    owner, guest = machine(OWNER, entry("One")), machine("outsider", enable=False)
    assert code_of(guest.call, "team.enable", name=NAME) == "TEAM_NOT_GRANTED"
    assert code_of(guest.call, "team.grant", role="outsider", name=NAME) == "TEAM_DENIED"
    assert code_of(owner.call, "team.grant", role="o'brien; --") == "TEAM_ROLE_UNKNOWN"
    assert code_of(owner.call, "team.revoke", role="outsider", name="nowhere") == "TEAM_PROJECT_UNKNOWN"
    assert "outsider" in owner.call("team.grant", role="outsider")["roles"]
    assert guest.call("team.enable", name=NAME)["pulled"] == 1
    assert "outsider" not in owner.call("team.revoke", role="outsider")["roles"]
    guest.write(entry("Two"))
    assert code_of(guest.sync) == "TEAM_NOT_GRANTED"
    assert (guest.status()["pending"], list(guest.findings())) == (1, ["TEAM_NOT_GRANTED"])
    owner.call("team.grant", role="outsider")
    assert guest.sync()["pushed"] == 1


def test_a_grant_to_a_group_holds_for_its_members(machine, database, cluster):
    cluster.sql(database.name, "CREATE ROLE crew; CREATE ROLE hand LOGIN IN ROLE crew")
    machine(OWNER, entry("One")).call("team.grant", role="crew")
    assert machine("hand").texts() == ["About One."]


def test_init_creates_the_schema_once_and_only_for_a_role_that_may(call, cluster):
    name = cluster.create_database()
    assert code_of(call, "team.init", url=cluster.url(name, "dev-a")) == "TEAM_DENIED"
    assert code_of(call, "team.sync") == "TEAM_NOT_SET_UP"
    installed = [call("team.init", url=cluster.url(name, role))["installed"] for role in (OWNER, OWNER, "dev-a")]
    assert installed == [True, False, False]


def test_the_password_comes_from_the_url_a_variable_or_a_file_and_is_never_shown(call, database, sandbox, monkeypatch):
    plain = database.url(GUARDED)
    assert code_of(call, "team.init", url=plain) == "TEAM_LOGIN_FAILED"
    shown = []
    with monkeypatch.context() as patch:
        variables = {"HOST": database.cluster.folder, "USER": GUARDED, "DATABASE": database.name, "PASSWORD": PASSWORD}
        for name, value in variables.items():
            patch.setenv(f"PG{name}", str(value))
        shown.append(call("team.init", url="postgresql://"))
        patch.delenv("PGPASSWORD")
        write(sandbox.root / "user" / ".pgpass", f"*:*:*:{GUARDED}:{PASSWORD}\n").chmod(0o600)
        shown.append(call("team.init", url=f"{plain}?sslmode=disable"))
    with pytest.raises(EchokeepError) as refusal:
        call("team.init", url=database.url(f"{GUARDED}:{PASSWORD}-wrong"))
    shown += [
        refusal.value.as_json(),
        call("team.init", url=database.url(f"{GUARDED}:{PASSWORD}")),
        call("team.status"),
    ]
    assert refusal.value.code == "TEAM_LOGIN_FAILED"
    assert GUARDED in shown[-1]["server"]
    assert PASSWORD not in str(shown)
    (holder,) = (f for f in sandbox.home.data_dir.rglob("*") if f.is_file() and PASSWORD.encode() in f.read_bytes())
    assert (holder.name, stat.S_IMODE(holder.stat().st_mode)) == ("team.url", 0o600)


@pytest.mark.parametrize(
    "url",
    ["", "hunter2", "mysql://u:hunter2@h/db", "postgresql://u:x@hunter2@h/db", "postgresql://u:hunter2/x@h/db",
     "postgresql://u:hunter2%zz@h/db", "password=hunter2 nonsense=1"],
)  # fmt: skip
def test_a_malformed_url_is_refused_without_being_quoted(cluster, url):
    from echokeep.features.team.server import describe

    with pytest.raises(EchokeepError) as refusal:
        describe(url)
    assert refusal.value.code == "BAD_USAGE"
    assert "hunter2" not in str(refusal.value.as_json())


def test_the_url_file_may_be_saved_by_any_editor(sandbox):
    write(sandbox.home.config_dir / "team.url", "\ufeff\r\npostgresql:///db \r\n")
    assert address.load(sandbox.home) == "postgresql:///db"
