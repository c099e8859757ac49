"""Our entry in a harness's table of MCP servers."""

from collections.abc import MutableMapping
from itertools import pairwise

from daemon.executable import command_line
from daemon.setup.config_file import InvalidConfig, Table
from daemon.setup.launch import HOME_VARIABLES, carried_environment, runs
from echokeep.base.errors import EchokeepError

NAME = "echokeep"
# The name by which Rune's agents call their search server.
RUNE_NAME = "echo-search"


def _words(server: object) -> list[object]:
    """Its command line. opencode has it in one list, and the others in two keys."""
    if not isinstance(server, MutableMapping):
        return []
    command, arguments = server.get("command"), server.get("args")
    return [*command] if isinstance(command, list) else [command, *arguments] if isinstance(arguments, list) else []


def _ours(servers: Table) -> list[str]:
    return [name for name in (RUNE_NAME, NAME) if runs(_words(servers.get(name)), "mcp")]


def server_name(servers: object, *, rune: bool) -> str:
    return RUNE_NAME if rune or (isinstance(servers, MutableMapping) and RUNE_NAME in _ours(servers)) else NAME


def _tools(old: Table, given: str | None, *, rune: bool) -> list[str]:
    """An entry keeps its choice of tools, since the user's prompts and programs may name any that it offers."""
    tools = given or (str(dict(pairwise(map(str, _words(old)))).get("--tools", "all")) if old else "auto")
    if rune and not {"all", "rune"} & {*tools.split(",")}:
        tools += ",rune"
    return [] if tools == "all" else ["--tools", tools]


def add_server(
    document: Table,
    *,
    key: str,
    rune: bool,
    arguments: list[str],
    kind: str | None,
    tools: str | None = None,
    deferred: bool = False,
) -> None:
    """An entry of ours is brought up to date: it keeps Rune's name if it has it, and keys that someone added.

    `kind` is the entry's `type`; `local` is opencode's, which has keys of its own. `deferred` is for Claude Code,
    which by default neither waits for a server nor shows its tools until the model searches for them.
    """
    env = "environment" if kind == "local" else "env"
    servers = document.get(key, {})
    if not isinstance(servers, MutableMapping):
        raise InvalidConfig(f"`{key}` is not a table of servers")
    ours = _ours(servers)
    name = server_name(servers, rune=rune)
    if name in servers and name not in ours:
        raise EchokeepError(
            "SERVER_NAME_TAKEN",
            f"another MCP server is called `{name}`; left untouched",
            fix="Remove or rename that server, then run `echokeep setup` again.",
        )
    old = servers[ours[0]] if ours else {}
    if not isinstance(old.get(env, {}), MutableMapping):
        raise InvalidConfig(f"`{env}` of the server `{ours[0]}` is not a table")
    added = {variable: value for variable, value in old.get(env, {}).items() if variable not in HOME_VARIABLES}
    words = [*command_line(), "mcp", *_tools(old, tools, rune=name == RUNE_NAME), *arguments]
    wanted: dict[str, object] = {"type": kind} if kind else {}
    wanted |= {"command": words} if kind == "local" else {"command": words[0], "args": words[1:]}
    if deferred and "--tools" in words:
        wanted["alwaysLoad"] = old.get("alwaysLoad", True)
    if (environment := added | carried_environment()) or env in old:
        wanted[env] = environment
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
