"""`fairseq-coref train`: from corpora, through fairseq-train, to a model folder."""
