"""DATA: the folder that `prepare` writes and the fairseq task reads."""
