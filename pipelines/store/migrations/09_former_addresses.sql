-- Each address that was a page, and what it answered when it was last asked.
CREATE TABLE former_addresses (
    address TEXT PRIMARY KEY,
    page INTEGER NOT NULL,  -- Whose source is the last that was read there.
    left_at REAL NOT NULL,
    checked_at REAL NOT NULL,
    answer TEXT NOT NULL,
    status INTEGER,
    leads_to TEXT,
    new_page INTEGER,  -- The same page at its new address.
    is_edited INTEGER NOT NULL DEFAULT 0,  -- On its way there.
    -- What was known of the page's date when it left.
    date INTEGER,
    is_dated INTEGER NOT NULL DEFAULT 0,
    changed_at REAL,  -- If that was after it was last dated.
    lastmod TEXT,
    first_seen REAL
) WITHOUT ROWID;
CREATE INDEX former_addresses_by_page ON former_addresses (new_page) WHERE new_page NOTNULL;
CREATE INDEX former_addresses_by_check ON former_addresses (checked_at);

INSERT INTO former_addresses (address, page, left_at, checked_at, answer, leads_to)
SELECT url, id, changed_at, 0, 'unknown', target FROM pages WHERE state IN ('gone', 'redirect') AND changed_at NOTNULL;
