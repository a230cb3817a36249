"""Raw text to a document: words, sentences and surface cues."""
