"""Parsers for an existing dictionary entry, in XML or plain text."""
