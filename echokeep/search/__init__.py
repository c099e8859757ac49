"""Finding entries: retrieve, score, fold."""
