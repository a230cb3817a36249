"""Entities for a reader: in a terminal, and as a page."""
