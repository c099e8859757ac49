"""Bringing lessons to an agent: choose (`moments`, `opening`), vet, quote, and put on record."""
