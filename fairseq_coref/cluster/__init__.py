"""Resolve a large collection on a Ray cluster."""
