"""Inner Flame: assumptions declared before a task, and a self-review scored after it."""
