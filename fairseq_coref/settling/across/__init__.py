"""One identity for each person, body and place in a whole collection of documents."""
