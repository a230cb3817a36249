"""Windows as sequences of tags, and back."""
