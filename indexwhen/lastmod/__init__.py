"""Honest dates in sitemaps, and the comparing of builds: what `stamp`, `sitemap`, `diff` and `audit` do."""
