"""Scores as tables and plots."""
