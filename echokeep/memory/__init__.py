"""Keeping the store true to what was written: ingest, verdicts, links, erasure and projects."""
