"""Starting a report, and anchoring one."""

import re
from contextlib import suppress
from pathlib import Path

from echokeep.base.errors import BadFile, EchokeepError, usage_error
from echokeep.base.files import decode
from echokeep.base.front_matter import write_front_matter
from echokeep.features.levelsets import layout
from echokeep.features.levelsets.checkpoint import inline
from echokeep.features.levelsets.latest_reports import survey
from echokeep.features.levelsets.report import TIERS, Report, is_checkpoint, read_report
from echokeep.features.levelsets.repository import Repository
from echokeep.features.levelsets.sections import HINTS
from echokeep.features.levelsets.settings import LevelsetsSettings
from echokeep.features.levelsets.signals import one_line
from echokeep.memory.context import Context
from echokeep.model.redaction import secret_spans
from echokeep.store.projects import Project

_AGENT = re.compile(r"[^\W_][\w-]{0,63}")


def new_report(
    ctx: Context, project: Project, checkout: Path, *, conversation: str, tier: int | None, role: str | None
) -> Path:
    """The tier and the role default to those of the conversation's latest report."""
    conversation = one_line(conversation, "the conversation's name")
    for latest in survey(ctx, project).latest:
        if layout.name_key(latest.report.conversation) == layout.name_key(conversation):
            tier, role = tier or latest.report.tier, role or latest.report.role
    repository = Repository(checkout)
    fields: dict[str, str | int] = {
        "conversation_name": conversation,
        "date": ctx.timestamp(),
        "capabilities": TIERS[tier] if tier else "",
        "primary_role": one_line(role, "the role") if role else "",
        "last_known_repo_state": repository.describe(),
        "vault_file_count": repository.file_count(),
        "status": "active",
    }
    sections = "".join(f"\n## {name}\n\n{hint}\n" for name, hint in HINTS.items())
    text = f"{write_front_matter(fields)}\n# Levelset: {inline(conversation)}\n{sections}"
    # A file with "prompt" in its name would not count as a report.
    slug = "-".join(re.findall(r"[^\W_]+", conversation.lower().replace("prompt", " ")))[:40]
    stem = "-".join(filter(None, ["LEVELSET", slug, ctx.today().isoformat()]))
    return layout.create(checkout, layout.ADMIN, layout.numbered(stem), text.encode())


def open_report(ctx: Context, path: Path, checkout: Path) -> tuple[bytes, Report]:
    """A file that a command names."""
    data = layout.read(path, limit=ctx.settings.of(LevelsetsSettings).file_bytes, within=None)
    if data is None:
        raise EchokeepError("FILE_MISSING", "no such file", fix="Check the path.", path=path)
    text = decode(data, path)
    if is_checkpoint(path, text):
        raise EchokeepError(
            "NOT_A_REPORT", "this is a checkpoint", fix="Name a report; `echokeep levelset new` starts one.", path=path
        )
    return data, read_report(text, path, checkout)


def anchor(ctx: Context, path: Path, checkout: Path, agent: str) -> tuple[Path, bool]:
    """Copy a report into the agent's memory. Returns the copy, and whether it had to be written."""
    agent = agent.removeprefix(".")
    if not _AGENT.fullmatch(agent) or agent.lower() == "git":
        raise usage_error(
            "an agent's name holds only letters, digits, `_` and `-`, and is not `git`", fix="Correct it."
        )
    data, report = open_report(ctx, path, checkout)
    if report.is_blank or not layout.is_report_name(path.name):
        problem = "it is not filled in" if report.is_blank else "its name is not *LEVELSET*.md, or holds PROMPT"
        raise EchokeepError("NOT_A_REPORT", problem, fix="Correct that, then anchor it.", path=path)
    memory = f".{agent}/{layout.MEMORY}"
    name = layout.original_name(path)
    for copy in layout.children(layout.folder(checkout, memory)):
        with suppress(BadFile):
            if layout.original_name(copy) == name and open_report(ctx, copy, checkout)[1].digest == report.digest:
                return copy, False
    if report.record.private or secret_spans(decode(data, path)):
        data = report.record.public.encode()
    return layout.create(checkout, memory, layout.numbered(name[: -len(".md")], ".anchor-"), data), True
