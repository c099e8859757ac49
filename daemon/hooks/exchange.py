"""A hook's conversation with the daemon."""

from daemon import protocol
from echokeep.api.messages import Request, as_json, reply_to
from echokeep.base import folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from echokeep.api.messages import Reply

Payload = protocol.Message


def ask(request: "Request[Reply]") -> "Reply | None":
    """The daemon's reply, or None if no daemon runs."""
    connection = protocol.connect(folders.socket())
    if not connection:
        return None
    return reply_to(request, protocol.exchange(connection, request.operation, as_json(request)))
