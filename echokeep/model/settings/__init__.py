"""The core's tables of config.toml. `echokeep.services.settings` adds those of the sources and features."""

from typing import TypeVar

from echokeep.base.section import Section
from echokeep.model.settings.daemon import Limits, Logs, Queue, Schedule, Watch
from echokeep.model.settings.git import Git
from echokeep.model.settings.memory import Ageing, Embeddings, Mcp, Recall, Rerank, Search
from echokeep.model.settings.upkeep import Upkeep

Table = TypeVar("Table", bound=Section)


class Settings(Section):
    limits: Limits = Limits()
    watch: Watch = Watch()
    queue: Queue = Queue()
    schedule: Schedule = Schedule()
    logs: Logs = Logs()
    ageing: Ageing = Ageing()
    search: Search = Search()
    embeddings: Embeddings = Embeddings()
    rerank: Rerank = Rerank()
    recall: Recall = Recall()
    git: Git = Git()
    mcp: Mcp = Mcp()
    upkeep: Upkeep = Upkeep()

    def of(self, section: type[Table]) -> Table:
        """The table of a source or a feature."""
        return next(table for table in vars(self).values() if isinstance(table, section))
