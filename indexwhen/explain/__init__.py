"""What happened and why, read from the stores. Nothing here writes to one, or waits for a run."""
