"""Text files, archives, format and column detection, and the corpus readers."""
