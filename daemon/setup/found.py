"""What a project's entries came from, in words."""

_SOURCES = {
    "instructions": "instruction files",
    "personal_instructions": "your personal instructions",
    "claude": "Claude Code's memory",
    "decision": "decision records",
    "echo": "echoes",
    "personal": "personal saves",
    "beetl": "bug sessions",
    "levelset": "levelsets",
    "code": "the code",
    "team": "your team",
    "session": "session summaries",
}


def by_source(counts: dict[str, int]) -> list[str]:
    """A line for each kind of entry, the most numerous first."""
    ordered = sorted(counts.items(), key=lambda item: -item[1])
    return [f"  {count:,} from {_SOURCES.get(kind, kind)}" for kind, count in ordered]
