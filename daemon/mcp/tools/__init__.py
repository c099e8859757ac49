"""Each module here names its tool functions in `TOOLS`."""
