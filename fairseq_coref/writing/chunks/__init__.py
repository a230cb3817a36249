"""Passages for retrieval."""
