"""From the bytes of a page to what a reader sees of it. Pure functions."""
