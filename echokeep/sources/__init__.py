"""Kinds of file that become entries, one folder each. No source imports another."""
