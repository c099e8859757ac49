"""Letting an agent call our MCP tools without a prompt, which a headless run could not answer."""

from daemon.setup.config_file import InvalidConfig, Table
from daemon.setup.servers import NAME, RUNE_NAME


def _claude_rules(server: str) -> dict[str, str]:
    """The one tool that cannot be undone still asks."""
    return {"allow": f"mcp__{server}", "ask": f"mcp__{server}__memory_merge_projects"}


def _drop(document: Table, server: str) -> None:
    table = document.get("permissions")
    for kind, rule in _claude_rules(server).items():
        if isinstance(table, dict) and isinstance(table.get(kind), list) and rule in table[kind]:
            table[kind].remove(rule)
            if not table[kind]:
                del table[kind]
            if not table:
                del document["permissions"]


def allow_in_claude(document: Table, *, server: str) -> None:
    if server == RUNE_NAME:
        _drop(document, NAME)
    table = document.setdefault("permissions", {})
    for kind, rule in _claude_rules(server).items():
        if not (isinstance(table, dict) and isinstance(table.setdefault(kind, []), list)):
            raise InvalidConfig(f"`permissions.{kind}` is not a list")
        if rule not in table[kind]:
            table[kind].append(rule)


def disallow_in_claude(document: Table) -> None:
    for server in (NAME, RUNE_NAME):
        # Without our `ask` rule, an `allow` is the user's own, perhaps for Rune's server of that name.
        if _claude_rules(server)["ask"] in str(document.get("permissions")):
            _drop(document, server)


def gemini_policy(server: str) -> str:
    rule = (
        '\n[[rule]]\nmcpName = "{}"\ntoolName = "*"\ntoolAnnotations = {{ {} }}\ndecision = "allow"\npriority = 100\n'
    )
    rules = (rule.format(server, hint) for hint in ("readOnlyHint = true", "destructiveHint = false"))
    return f"# Written by `echokeep setup`, which replaces this file when it is out of date.\n{''.join(rules)}"
