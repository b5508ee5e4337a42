"""NumPy batches. NumPy itself is imported by the first call that needs it."""
