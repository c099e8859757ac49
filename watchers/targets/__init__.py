"""What is watched. Each module here names its sources in `SOURCES`."""
