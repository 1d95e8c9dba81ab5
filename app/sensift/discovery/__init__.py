"""Finding new and unusual uses: comparisons, the lexicon scan, suggestions and chart data."""
