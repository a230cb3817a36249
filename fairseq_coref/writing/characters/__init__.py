"""A text's people: what each does, and who has to do with whom."""
