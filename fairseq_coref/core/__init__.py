"""The document, and what every layer uses."""
