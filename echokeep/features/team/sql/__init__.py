"""The SQL of sharing, on this machine's store."""
