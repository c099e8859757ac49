"""What hooks captured from an agent's session."""
