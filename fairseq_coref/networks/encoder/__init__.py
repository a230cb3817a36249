"""The pretrained encoder, from its files to a vector for each word."""
