"""The SQL of history."""
