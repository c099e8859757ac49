"""Where a saved entry goes: the checkout, the project's personal echoes, or the global ones."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from echokeep.base.conflicts import conflict_line
from echokeep.base.errors import EchokeepError
from echokeep.base.git_history import Repository
from echokeep.memory import keeping, projects
from echokeep.memory.context import Context
from echokeep.model.entries import Proposal
from echokeep.sources.echoes import layout, writer
from echokeep.sources.echoes.indexing import KIND, PERSONAL
from echokeep.store import kept, views
from echokeep.store.projects import GLOBAL, Project

Audience = Literal["project", "personal", "global"]


@dataclass(frozen=True)
class Destination:
    project: Project | None  # None for the global echoes
    kind: str
    checkout: Path  # for the global echoes, the folder that the person is in

    @property
    def project_id(self) -> int:
        return self.project.id if self.project else GLOBAL

    def accepts(self, ctx: Context, kind: str) -> bool:
        """Whether an entry of this kind reaches everyone that one saved here would."""
        return kind == self.kind or kind in ctx.extensions.shareable_kinds

    def write(self, ctx: Context, text: str, proposal: Proposal) -> Path:
        """Append a rendered entry, and return once it is indexed."""
        path = self._role_file(ctx, proposal.draft.role)
        own = layout.entry_file(path.parent, ctx.today().isoformat(), text)
        if self._needs_own_file(ctx, path, own, proposal):
            path = own
        with self.lock(ctx, proposal.draft.role):
            writer.append(ctx, self.project, path, [text])
        ctx.index_now(self.kind, path, self.project_id)
        with ctx.store.write() as db:
            # A kept entry that says the same under an earlier date has now been written down again.
            same = [key.pk for key in views.by_hash(db, proposal.hash, self.project_id) if key.text == proposal.text]
            found = views.load(db, same)
            if any(entry.path == str(path) and not entry.kept for entry in found.values()):
                keeping.let_go(ctx, db, {pk: entry.path or "" for pk, entry in found.items() if entry.kept})
        return path

    def _role_file(self, ctx: Context, role: str) -> Path:
        if not self.project:
            return ctx.home.global_echoes / "MEMORY.md"
        if self.kind == PERSONAL:
            return layout.personal_folder(ctx.home, self.project.path) / role / "MEMORY.md"
        return layout.role_file(self.checkout, role)

    def _needs_own_file(self, ctx: Context, role_file: Path, own: Path, proposal: Proposal) -> bool:
        with ctx.store.read() as db:
            # In the file that a kept entry left, its namesake would be read as an edit of it.
            if kept.has_namesake(db, self.project_id, proposal.identity):
                return True
        if conflict_line(role_file, limit=ctx.settings.limits.file_bytes):
            return True
        if not (self.project and self.kind == KIND and ctx.settings.git.separate_saves):
            return False
        repository = Repository.around(own.parent)
        return bool(repository and repository.has_other_lines() and not repository.ignores(own))

    def lock(self, ctx: Context, role: str) -> AbstractContextManager[None]:
        if not self.project:
            return writer.folder_lock(ctx.home.global_echoes / ".lock", attempts=3, pause=1)
        return writer.role_lock(self.checkout, role) if self.kind == KIND else nullcontext()


def destination(ctx: Context, folder: str, audience: Audience) -> Destination:
    """The project around `folder` is registered if need be."""
    here = Path(folder).resolve()
    if audience == "global":
        return Destination(None, KIND, here)
    if here == Path.home().resolve() and not projects.find(ctx, here):
        raise EchokeepError(
            "PROJECT_UNKNOWN",
            "the home folder is not a project; nothing was saved",
            fix="Save from a project's folder, or for every project with `--scope global`.",
            path=here,
        )
    project = projects.ensure(ctx, here)
    return Destination(project, PERSONAL if audience == "personal" else KIND, project.checkout_of(here))
