"""Whether a page really changed. Pure functions: no Scrapy, no SQL, no clock."""
