"""The JSON API routes."""
