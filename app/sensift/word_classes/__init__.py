"""Word classes from raw text, after Rishøj and Søgaard: Brown clusters and Unsupos."""
