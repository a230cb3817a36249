"""Wikipedia dumps to pairs of links, for pretraining."""
