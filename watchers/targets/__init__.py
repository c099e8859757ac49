"""Watched files that hold no entries. Each module here names its own in `TARGETS`."""
