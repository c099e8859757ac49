"""One folder for each feature, with its rules, tables, SQL and settings. No feature imports another."""
