"""Local embeddings. The model lives in a process of its own, so that ending it returns all its memory."""

# Cosines leave the model's process as whole numbers, which JSON writes and reads faster than floats.
WHOLE = 10_000
