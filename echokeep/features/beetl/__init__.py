"""beetl's bug sessions: their root causes, the hashes of finished ones, and their mirror in `~/.beetl`."""
