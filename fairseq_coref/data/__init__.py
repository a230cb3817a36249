"""fairseq datasets, dictionaries, and the tokenizer and BPE plugins."""
