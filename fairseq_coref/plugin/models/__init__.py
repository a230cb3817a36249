"""The pointer and the span ranker as fairseq models."""
