"""Benchmarks of mention pairs: GAP and EpecKorrefBin."""
