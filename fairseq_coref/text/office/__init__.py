"""The text of PDF and Word files. It imports little, as it runs in a process of its own."""
