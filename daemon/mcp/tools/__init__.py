"""Each module here declares its tools in `TOOLS`, and may name functions that return a prompt's text in `PROMPTS`."""
