"""The `code_*` tools and `ask`."""

from daemon.mcp.link import Reply, relay, send, served
from daemon.mcp.tool import reading
from echokeep.api.code import Ask, FindSymbols, ListCallers, ListDependencies, ShowImpact
from echokeep.api.messages import as_json


def code_find(name: str, limit: int = 20) -> Reply:
    """Find where a function, class or other symbol is defined, by its name or part of it. A file gives its symbols.

    Every code tool says which `commit` its graph reflects.
    """
    return relay(FindSymbols(project=served.project, name=name, limit=limit))


def code_callers(symbol: str, limit: int = 50) -> Reply:
    """List the calls of `name`, `Class.name` or `path:name`. Those in `unresolved` only share its name."""
    return relay(ListCallers(project=served.project, symbol=symbol, limit=limit))


def code_deps(path: str, limit: int = 50) -> Reply:
    """List what a source file imports, and the files that import it."""
    return relay(ListDependencies(project=served.project, path=path, limit=limit))


def code_impact(target: str, depth: int = 3, limit: int = 50) -> Reply:
    """Before changing a file or symbol: the code and tests that depend on it, and the memories that cite it."""
    return relay(ShowImpact(project=served.project, target=target, depth=depth, limit=limit))


def ask(question: str, max_tokens: int | None = None, context_files: list[str] | None = None) -> Reply:
    """Answer a question from this project's memories, earlier bug sessions and code, within `max_tokens`.

    Passages are extracted as written, each under its entry id or file:line. Give the files you are working on
    as `context_files`.
    """
    reply = send(
        Ask(project=served.project, question=question, tokens=max_tokens, context_files=tuple(context_files or ()))
    )
    # The answer already holds the passages' text, which would otherwise cost the budget twice.
    return {**as_json(reply), "passages": [{"source": one.source, "ref": one.ref} for one in reply.passages]}


TOOLS = reading("code", code_find, code_callers, code_deps, code_impact, ask)
