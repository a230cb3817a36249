"""Many inputs to one output, a document at a time."""
