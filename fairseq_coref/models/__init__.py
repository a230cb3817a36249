"""fairseq models: thin adapters over the networks."""
