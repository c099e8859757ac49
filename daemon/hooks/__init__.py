"""Agent hooks. Everything here imports the standard library only."""
