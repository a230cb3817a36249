"""Resolved text: pronouns replaced by names."""
