"""Parts of speech and dependencies from a spaCy pipeline."""
