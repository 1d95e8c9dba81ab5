"""Ragged and sparse arrays, JIT compilation, caches, progress callbacks and resource paths."""
