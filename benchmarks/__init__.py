"""Benchmarks of Sensift against comparable tools. See docs/evaluation.md."""
