"""Levelsets: agents' reports of their own state, the checkpoints merged from them, and the signals in between."""
