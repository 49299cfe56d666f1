"""The verdict, taken at the end of a crawl: the pure rules of `verdict`, applied to what the store holds."""
