"""Guards: stated triggers at which a person has a tool call denied."""
