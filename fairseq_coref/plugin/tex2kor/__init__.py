"""Tex2kor: coreference as one tag per word."""
