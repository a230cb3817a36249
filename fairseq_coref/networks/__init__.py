"""Torch modules and model folders, with no fairseq in them."""
