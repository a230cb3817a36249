"""Benchmarks that ask whether two spans corefer: EpecKorrefBin and GAP."""
