"""Dictionary entries: senses, equivalents, examples and the revision of an existing entry."""
