"""Which lesson fits a moment of an agent's work, if any does. `lessons.py` is the way in."""
