"""A small tagger and dependency parser of English, which every model shares."""
