"""The icebox of deferred ideas, and plans that outlive a session."""
