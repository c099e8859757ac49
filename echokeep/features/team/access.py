"""Who may use a project on the server. Only the role that owns the schema can change that."""

from echokeep.base.errors import EchokeepError
from echokeep.features.team import remote
from echokeep.features.team.server import Connection


def _is_owner(sql: Connection) -> bool:
    return bool(sql.execute("SELECT WHERE has_table_privilege('echokeep.members', 'INSERT')").rowcount)


def project_id(sql: Connection, name: str) -> str:
    """The owner creates the project by naming it."""
    if _is_owner(sql):
        sql.execute("INSERT INTO echokeep.projects (name) VALUES (%s) ON CONFLICT DO NOTHING", (name,))
    if head := remote.heads(sql, [name]).get(name):
        return head.id
    raise remote.not_granted(name)


def set_member(sql: Connection, name: str, role: str, *, member: bool) -> list[str]:
    """Returns the roles that are granted the project afterwards."""
    if not _is_owner(sql):
        raise EchokeepError(
            "TEAM_DENIED",
            f"the role {sql.info.user} does not own the schema `echokeep`",
            fix="Have the role that ran `echokeep team init` first do this.",
        )
    found = sql.execute("SELECT oid FROM pg_catalog.pg_roles WHERE rolname = %s", (role,)).fetchone()
    if not found:
        raise EchokeepError(
            "TEAM_ROLE_UNKNOWN",
            f"the server has no role {role[:64]!r}",
            fix="Check its spelling and case, or create it with CREATE ROLE.",
        )
    if member:
        project = project_id(sql, name)
        sql.execute("INSERT INTO echokeep.members VALUES (%s, %s::oid) ON CONFLICT DO NOTHING", (project, found[0]))
    elif head := remote.heads(sql, [name]).get(name):
        project = head.id
        sql.execute("DELETE FROM echokeep.members WHERE project = %s AND role::oid = %s", (project, found[0]))
    else:
        raise EchokeepError(
            "TEAM_PROJECT_UNKNOWN", f"the server has no project `{name}`", fix="See `echokeep team status`."
        )
    rows = sql.execute(
        "SELECT rolname FROM echokeep.members JOIN pg_catalog.pg_roles r ON r.oid = role::oid"
        " WHERE project = %s ORDER BY 1",
        (project,),
    )
    return [granted for (granted,) in rows]
