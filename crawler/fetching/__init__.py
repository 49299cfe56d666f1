"""Getting replies from a site, at a pace that it can bear."""
