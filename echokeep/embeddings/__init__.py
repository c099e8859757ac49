"""Local embeddings. The model lives in a process of its own, so that ending it returns all its memory."""
