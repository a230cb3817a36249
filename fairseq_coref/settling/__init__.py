"""Who is who, and who says what: what the whole text settles once a model has read it."""
