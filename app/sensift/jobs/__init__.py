"""Long-running work: recorded in the store, with progress and cancellation, and run on an executor."""
