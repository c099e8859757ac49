"""The tables, one module for each subject. A change here needs a migration; a test compares the two."""
