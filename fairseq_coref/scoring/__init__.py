"""Score a response against a key."""
