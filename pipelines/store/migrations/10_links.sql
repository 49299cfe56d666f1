-- Every address that a page links to, where links are followed. Those that are followed are in `pages` too.
CREATE TABLE addresses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    standing TEXT NOT NULL,
    found INTEGER NOT NULL,
    is_news INTEGER NOT NULL DEFAULT 0,
    parent INTEGER,
    dry INTEGER NOT NULL DEFAULT 0,
    grade TEXT,
    family TEXT
);
CREATE INDEX waiting_addresses ON addresses (id) WHERE standing = 'waiting';
CREATE INDEX left_out_addresses ON addresses (family) WHERE standing = 'left_out';

-- `targets` is a JSON list of ids in `addresses`, or `null` if the page forbids following them.
CREATE TABLE links (address INTEGER PRIMARY KEY, digest INTEGER, targets TEXT NOT NULL);

-- What addresses of one form have yielded.
CREATE TABLE families (
    name TEXT PRIMARY KEY,
    pages INTEGER NOT NULL,
    misses INTEGER NOT NULL,
    passed INTEGER NOT NULL
) WITHOUT ROWID;

-- Digests of the words and blocks that linked pages have shown.
CREATE TABLE traits (digest INTEGER PRIMARY KEY);

-- Addresses that a page links to and the sitemaps lack, where links are not followed.
CREATE TABLE unlisted (
    url TEXT PRIMARY KEY,
    linked_from TEXT NOT NULL,
    standing TEXT NOT NULL,
    at REAL NOT NULL
) WITHOUT ROWID;
