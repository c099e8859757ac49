"""The rules of memory: what gets in, what it is, how it ages and how it is found."""
