"""What users read: resolved text, chunks and views."""
