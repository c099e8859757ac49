"""Doctor checks. Each module here names its own in `CHECKS`."""
