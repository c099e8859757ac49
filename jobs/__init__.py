"""Scheduled jobs and queue handlers. Each module here names its own in `JOBS` or `HANDLERS`."""
