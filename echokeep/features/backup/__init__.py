"""Keeping the store safe: backups, restoring, export and import."""
