"""The JSON lines of the reference MCP memory server: entities with observations, and relations between them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from echokeep.model.entries import Draft
from echokeep.sources.imported.notes import unusable


class _Entity(BaseModel):
    type: Literal["entity"]
    name: str
    kind: str = Field("", alias="entityType")
    observations: list[str] = []


class _Relation(BaseModel):
    type: Literal["relation"]
    name: str = Field(alias="from")
    to: str
    kind: str = Field(alias="relationType")


_LINE = TypeAdapter[_Entity | _Relation](Annotated[_Entity | _Relation, Field(discriminator="type")])


def read_graph(text: str, path: Path) -> Iterator[Draft]:
    """One entry for each entity, which lists its observations and the relations that start at it."""
    facts: dict[str, list[str]] = {}
    kinds: dict[str, str] = {}
    first_lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            item = _LINE.validate_json(line)
        except ValidationError as error:
            # Not the input itself, which may hold a secret.
            detail = error.errors(include_input=False)[0]
            key = "".join(f"`{part}`: " for part in detail["loc"][1:2])
            cause = detail["msg"] if key or detail["type"] == "json_invalid" else "neither an entity nor a relation"
            raise unusable(path, f"line {number}: {key}{cause}") from None
        first_lines.setdefault(item.name, number)
        if isinstance(item, _Entity):
            kinds[item.name] = item.kind
            facts.setdefault(item.name, []).extend(item.observations)
        else:
            facts.setdefault(item.name, []).append(f"{item.name} {item.kind} {item.to}")
    for name, said in facts.items():
        content = "\n".join(f"- {fact}" for fact in dict.fromkeys(said))
        tags = (f"type:{kinds[name]}",) if kinds.get(name) else ()
        yield Draft(name, content, "imported", "notes", tags=tags, line=first_lines[name])
