"""Decision records, and other Markdown that a setting names. They are read and never written."""
