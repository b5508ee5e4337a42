"""The Python side of positions and games."""
