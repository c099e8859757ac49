"""Rune's echo files: reading them, and appending to them."""
