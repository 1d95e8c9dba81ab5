"""Evaluation of clusters against gold senses."""
