"""The instruction files of coding agents, such as AGENTS.md. They are read and never written."""
