"""A large collection on a Ray cluster."""
