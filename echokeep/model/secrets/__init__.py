"""Finding secrets: by their own shape, or by the name that they stand under and what kind of value they are."""
