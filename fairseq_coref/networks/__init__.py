"""The pointer model as plain torch modules, with no fairseq in them."""
