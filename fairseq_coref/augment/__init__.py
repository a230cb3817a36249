"""Make new documents from annotated ones: paired, cut, sampled or split."""
