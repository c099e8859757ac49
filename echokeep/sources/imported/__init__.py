"""Notes that `import` brought in from other memory tools. They live in the store."""
