"""Setting a site up, checking the set-up, and sending pages by hand."""
