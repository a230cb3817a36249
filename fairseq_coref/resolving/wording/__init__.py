"""Entities' names, and resolved text."""
