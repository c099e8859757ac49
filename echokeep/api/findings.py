"""Telling one project's findings from the others'."""

from echokeep.api.messages import Request
from echokeep.api.status import Findings


class ListOthersFindings(Request[Findings], operation="doctor.others"):
    """The stored findings about other projects than this one; none if the folder is in no project."""

    project: str
