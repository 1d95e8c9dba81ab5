"""Analysing a word of a stored corpus: clusters, concordance lines, patterns and review state."""
