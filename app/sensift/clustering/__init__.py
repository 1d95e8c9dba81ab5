"""K-means, N-secting, spectral embedding, CLUTO criteria and stopping rules."""
