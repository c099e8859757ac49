"""The tool that looks into past sessions."""

from daemon.mcp.link import Reply, relay, served
from daemon.mcp.tool import reading
from echokeep.api.history import SearchHistory, ShowPastSession


def memory_history(
    query: str = "",
    since: str | None = None,
    until: str | None = None,
    file: str | None = None,
    branch: str | None = None,
    session: str | None = None,
    around: int | None = None,
    limit: int = 10,
) -> Reply:
    """Search what was said, run and edited in past sessions: "what did we try for this?". Dates are YYYY-MM-DD.

    Give a result's `session`, and its `event` as `around`, to read on from there.
    """
    if session:
        return relay(ShowPastSession(project=served.project, session=session, around=around, limit=limit))
    return relay(
        SearchHistory(
            project=served.project, query=query, since=since, until=until, file=file, branch=branch, limit=limit
        )
    )


TOOLS = reading("history", memory_history)
