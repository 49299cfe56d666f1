"""Find pages by their links."""
