"""The prose of Markdown and HTML."""
