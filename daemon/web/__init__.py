"""The local page: one more thin client of the operations."""
