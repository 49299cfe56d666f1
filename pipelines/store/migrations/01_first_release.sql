CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started REAL NOT NULL,
    finished REAL,
    exit_code INTEGER,
    summary TEXT
);

CREATE TABLE sitemaps (
    url TEXT PRIMARY KEY,
    trusted INTEGER NOT NULL,
    listed INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL DEFAULT 'new',
    announce INTEGER NOT NULL,
    start INTEGER NOT NULL,
    listed INTEGER NOT NULL,
    checked INTEGER NOT NULL DEFAULT 0,
    fetched INTEGER NOT NULL DEFAULT 0,
    outcome TEXT,
    reason TEXT,
    since REAL,
    ignored TEXT,
    ignored_at REAL,
    fingerprint TEXT,
    rules TEXT,
    quick BLOB,
    checksum INTEGER,
    etag TEXT,
    modified TEXT,
    target TEXT,
    lastmod TEXT,
    first_lastmod TEXT,
    redated INTEGER,
    changed INTEGER,
    changed_at REAL,
    date INTEGER,
    dated INTEGER,
    first_seen REAL NOT NULL
);

CREATE TABLE sources (page INTEGER PRIMARY KEY, source BLOB NOT NULL);

CREATE TABLE volatile (
    page INTEGER NOT NULL,
    place TEXT NOT NULL,
    extent TEXT NOT NULL,
    detail TEXT NOT NULL,
    value INTEGER,
    moved INTEGER NOT NULL,
    PRIMARY KEY (page, place, extent, detail)
) WITHOUT ROWID;

CREATE TABLE evidence (key INTEGER PRIMARY KEY, pages INTEGER NOT NULL, page INTEGER NOT NULL, at REAL NOT NULL);

CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    at REAL NOT NULL,
    url TEXT NOT NULL,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    old_fingerprint TEXT,
    new_fingerprint TEXT,
    edits TEXT
);
CREATE INDEX verdicts_by_url ON verdicts (url);

CREATE TABLE outbox (
    url TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    queued REAL NOT NULL,
    held INTEGER NOT NULL DEFAULT 0,
    not_before REAL NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    failing_since REAL,
    error TEXT
) WITHOUT ROWID;

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER,
    at REAL NOT NULL,
    endpoint TEXT NOT NULL,
    urls INTEGER NOT NULL,
    status INTEGER,
    reply TEXT NOT NULL
);

CREATE TABLE deliveries (
    url TEXT PRIMARY KEY,
    at REAL NOT NULL,
    submission INTEGER NOT NULL,
    reason TEXT
) WITHOUT ROWID;
