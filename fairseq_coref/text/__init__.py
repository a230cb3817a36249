"""Tokenizing and subwords."""
