"""Noticing what repeats, reverses or has run out. It only suggests: a person decides."""
