"""The table of what people and agents said about an entry's triggers outside its text."""

from sqlmodel import Field, SQLModel


class TriggerRow(SQLModel, table=True):
    __tablename__ = "entry_triggers"

    entry: int = Field(primary_key=True)
    quiet: bool = Field(primary_key=True)  # a derived trigger that was marked wrong, rather than a stated one
    trigger: str = Field(primary_key=True)
    made_by: str
    at: str
