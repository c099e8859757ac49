"""The base of every table in config.toml."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A field's docstring is its entry in docs/settings.md."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)
