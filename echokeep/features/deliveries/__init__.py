"""The record of what each agent session was told, and what came of it."""
