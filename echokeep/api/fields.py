"""Kinds of field that requests share. The daemon applies each `Checked` rule before it runs an operation."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from echokeep.api.entries import Layer, Tier


class Checked(NamedTuple):
    """Marks a field whose value goes through `rule`, which tidies it or raises ValueError."""

    rule: Callable[[Any], object]
    first: bool = False  # before the type is checked, rather than after

    def __get_pydantic_core_schema__(self, source: object, handler: Callable[[object], object]) -> dict[str, object]:
        kind = "function-before" if self.first else "function-after"
        return {"type": kind, "function": {"type": "no-info", "function": self.rule}, "schema": handler(source)}


def between(least: float, most: float) -> Checked:
    def rule(number: float) -> float:
        if not least <= number <= most:
            raise ValueError(f"give a number from {least:,} to {most:,}")
        return number

    return Checked(rule)


def _day(text: str) -> str:
    # Only the daemon applies rules, and compiling the dates' patterns would slow every command.
    from echokeep.base.dates import parse_date

    if day := parse_date(text):
        return day
    raise ValueError("write the date as YYYY-MM-DD")


def _first_day(text: str) -> str:
    """A month alone means its start here, though it means its end in a header."""
    return _day(f"{text}-01" if len(text) == len("YYYY-MM") else text)


ANY_CASE = Checked(lambda value: value.lower() if isinstance(value, str) else value, first=True)
AnyCaseTier = Annotated[Tier, ANY_CASE]
AnyCaseLayer = Annotated[Layer, ANY_CASE]
Since = Annotated[str, Checked(_first_day)]
Until = Annotated[str, Checked(_day)]
Count = Annotated[int, between(1, 10**9)]
