"""The HTTP server, over the same path as `resolve`."""
