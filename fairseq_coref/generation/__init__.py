"""Generators, which give `fairseq-generate` one tag per token."""
