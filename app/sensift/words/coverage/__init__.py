"""Comparing the senses of an entry with the uses of its word: the method behind the audit and revision."""
