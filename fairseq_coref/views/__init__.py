"""Resolved documents, for people to read: on a terminal, or as a page."""
