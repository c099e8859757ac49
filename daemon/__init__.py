"""The process, and the ways in."""
