"""What any layer may use: errors, files, git, locks, Markdown, front matter and dates."""
