"""The HTML routes, and the data that their templates display."""
