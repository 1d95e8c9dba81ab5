"""The audit: checking a whole dictionary against a corpus."""
