"""Wikipedia's links as mentions: the folder that `links` writes and the pair task reads."""
