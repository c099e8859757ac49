"""What the code holds, and which memories it has outgrown."""
