"""Random, seeded stories played against the real command, and checked against a simple model."""
