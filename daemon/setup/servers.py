"""Our entry in a harness's table of MCP servers."""

from collections.abc import MutableMapping

from daemon.executable import command_line
from daemon.setup.config_file import InvalidConfig, Table
from daemon.setup.launch import HOME_VARIABLES, carried_environment, runs
from echokeep.base.errors import EchokeepError

NAME = "echokeep"
# The name by which Rune's agents call their search server.
RUNE_NAME = "echo-search"


def _ours(servers: Table) -> list[str]:
    def is_ours(server: object) -> bool:
        if not isinstance(server, MutableMapping) or not isinstance(server.get("args"), list):
            return False
        return runs([server.get("command"), *server["args"]], "mcp")

    return [name for name in (RUNE_NAME, NAME) if is_ours(servers.get(name))]


def add_server(document: Table, *, key: str, rune: bool, arguments: list[str], typed: bool) -> None:
    """An entry of ours is brought up to date: it keeps Rune's name if it has it, and keys that someone added."""
    servers = document.get(key, {})
    if not isinstance(servers, MutableMapping):
        raise InvalidConfig(f"`{key}` is not a table of servers")
    ours = _ours(servers)
    name = RUNE_NAME if rune or RUNE_NAME in ours else NAME
    if name in servers and name not in ours:
        raise EchokeepError(
            "SERVER_NAME_TAKEN",
            f"another MCP server is called `{name}`; left untouched",
            fix="Remove or rename that server, then run `echokeep setup` again.",
        )
    old = servers[ours[0]] if ours else {}
    if not isinstance(old.get("env", {}), MutableMapping):
        raise InvalidConfig(f"`env` of the server `{ours[0]}` is not a table")
    added = {variable: value for variable, value in old.get("env", {}).items() if variable not in HOME_VARIABLES}
    program, *words = command_line()
    wanted: dict[str, object] = {"type": "stdio"} if typed else {}
    wanted |= {"command": program, "args": [*words, "mcp", *arguments]}
    if (environment := added | carried_environment()) or "env" in old:
        wanted["env"] = environment
    if name in ours:
        for field, value in wanted.items():
            if old.get(field) != value:
                old[field] = value
    elif key in document:
        servers[name] = {**old, **wanted}
    else:
        document[key] = {name: wanted}
    for other in set(ours) - {name}:
        del servers[other]


def remove_server(document: Table, *, key: str) -> None:
    servers = document.get(key)
    if isinstance(servers, MutableMapping) and (ours := _ours(servers)):
        for name in ours:
            del servers[name]
        if not servers and key in document:
            del document[key]
