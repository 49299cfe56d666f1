-- It was last read by a release that passed over its hreflang alternates.
ALTER TABLE sitemaps ADD COLUMN lacks_alternates INTEGER NOT NULL DEFAULT 0;
UPDATE sitemaps SET lacks_alternates = 1;

-- What each start address last got from each of its sitemaps.
CREATE TABLE readings (
    id INTEGER PRIMARY KEY,
    start INTEGER NOT NULL,
    url TEXT NOT NULL,
    failed INTEGER NOT NULL DEFAULT 0,
    digest BLOB,
    etag TEXT,
    modified TEXT,
    fetched_at REAL NOT NULL DEFAULT 0,
    contents TEXT,
    UNIQUE (start, url)
);

CREATE TABLE entries (
    reading INTEGER NOT NULL,
    page INTEGER NOT NULL,
    is_alternate INTEGER NOT NULL,
    PRIMARY KEY (reading, page)
) WITHOUT ROWID;
CREATE INDEX entries_of_page ON entries (page);

CREATE TRIGGER forget_entries AFTER DELETE ON pages BEGIN
    UPDATE readings SET digest = NULL WHERE id IN (SELECT reading FROM entries WHERE page = OLD.id);
    DELETE FROM entries WHERE page = OLD.id;
END;

CREATE INDEX escaped_pages ON pages (url COLLATE NOCASE) WHERE instr(url, '%');
