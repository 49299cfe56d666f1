"""Finding, reading and writing sitemaps."""
