"""Claude Code's own memory files, which are read and never written."""
