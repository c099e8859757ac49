"""The SQL of export, import and restore."""
