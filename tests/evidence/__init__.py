"""Made-up edits and sites on both sides of the line between news and noise."""
