"""What was said and done in agents' past sessions, read from the transcripts that their clients write."""
