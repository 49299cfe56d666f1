"""Downloader middlewares. What each is to do with a request is in its `meta`, which the fetcher fills."""
