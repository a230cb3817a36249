"""More training data from the data at hand."""
