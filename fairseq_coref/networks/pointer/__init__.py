"""The pointer model."""
