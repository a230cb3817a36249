"""`fairseq-coref resolve`: many inputs to one output, a document at a time."""
