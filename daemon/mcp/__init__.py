"""The MCP server, a thin client of the daemon."""
