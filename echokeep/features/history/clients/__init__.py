"""One reader for each client. Each turns its transcripts into the records of `records.py`, and raises on no shape."""
