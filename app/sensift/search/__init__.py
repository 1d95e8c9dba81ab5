"""Parsing queries and finding their matches in a stored corpus."""
