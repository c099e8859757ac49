"""What `echokeep mcp` asks when it starts."""

from daemon import last_calls, tool_groups
from daemon.app import App
from daemon.dispatch import operation
from daemon.mcp import groups
from daemon.mcp.shared_host import SharedHost
from echokeep.api.clients import Offer, OpenTools
from echokeep.memory import projects


@operation(catch_up=False)
def open_tools(app: App, request: OpenTools) -> Offer:
    def in_use() -> list[str]:
        project = projects.find(app, request.project)
        with app.store.read() as db:
            return [group for group, uses in tool_groups.IN_USE.items() if project and uses(db, project)]

    offered = groups.chosen(request.tools, in_use, planning_tools=app.settings.mcp.planning_tools)
    if request.client:
        last_calls.note(app.home, request.client, "mcp", app.clock())
    return Offer(groups=offered, socket=str(app.shared(SharedHost, app.home).socket()) if app.running else None)
