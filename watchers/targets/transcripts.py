"""The clients' transcripts, while some project has history on."""

from echokeep.features.history.locations import watch

TARGETS = (watch,)
