"""echokeep's rules, as a library. Python names are internal; docs/architecture.md lists what is public."""

__version__ = "0.1.0"
