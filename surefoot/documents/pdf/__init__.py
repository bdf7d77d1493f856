"""PDF, read from where its characters are drawn. Only `read` runs in the caller's process."""
