"""Each operation, written once. The socket, the CLI, the MCP server and hooks are adapters over these."""
