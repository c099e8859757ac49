"""Tools for working on echokeep."""
