"""The MCP server: the second adapter over the operations. Only this package imports the SDK, which is slow to load."""
