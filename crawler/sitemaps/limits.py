"""What a site's sitemaps, and each one of them, may cost to read."""

MAX_INDEXES = 5  # Above a sitemap. The protocol allows one; sites nest two or three.
MAX_SITEMAPS = 50_000
MAX_URLS = 10_000_000

MAX_BYTES = 100 * 1024 * 1024  # Expanded. Twice the protocol's limit, which generators do overshoot.
MAX_ENTRIES = 500_000  # Ten times the protocol's limit.
MAX_ENTRY_MEMORY = 80 * 1024 * 1024  # For the entries' text: one emoji makes a string four times its size on disk.
MAX_URL_LENGTH = 8192  # Four times the protocol's limit, and about the longest request that servers take.
MAX_GZIP_LAYERS = 3  # A .gz file that the server compresses again has two; a gzip can also hold itself for ever.
MAX_TOKENS = 8_000_000  # Tags and ampersands, or lines; bounds the time. MAX_ENTRIES full entries have 5 million.
MAX_DEPTH = 200  # Sitemaps nest four deep; the rest is for XHTML inside a feed.
MAX_NAMES = 5000  # Distinct tag and attribute names, which the parser never frees. A sitemap has a few dozen.
MAX_PIECE = 1024 * 1024  # One tag, comment or address. The parser scans an unfinished one again with every chunk.
CHUNK = 256 * 1024  # Characters read at a time. The root element must start within the first chunk.


class UnreadableSitemap(Exception):
    """Ends the reading of a file. The message says why, and the entries closed before it stand."""
