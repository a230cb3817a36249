"""Corpora made ready to train on."""
