"""What `scripts.record_release` records of a release, and `tests/releases` asks of this checkout."""
