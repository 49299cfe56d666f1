PRAGMA application_id = 1230456901;
PRAGMA user_version = 6;
PRAGMA journal_mode = wal;
BEGIN TRANSACTION;
CREATE TABLE announcements (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    announced REAL NOT NULL,
    outcome TEXT,
    latest INTEGER NOT NULL DEFAULT 1,
    inspect_after REAL NOT NULL DEFAULT 0
);
INSERT INTO "announcements" VALUES(1,'http://127.0.0.1:18471/p0',1799180014.7075353,'changed',1,0.0);
CREATE TABLE cause_pages (
    cause TEXT NOT NULL,
    page INTEGER NOT NULL,
    state TEXT NOT NULL,
    run INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (state, cause, page)
) WITHOUT ROWID;
CREATE TABLE causes (
    id TEXT PRIMARY KEY,
    headline TEXT NOT NULL,
    place TEXT NOT NULL,
    url TEXT NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    excuse TEXT,
    evidence TEXT NOT NULL,
    is_broad INTEGER NOT NULL,
    first_seen REAL NOT NULL,
    seen REAL NOT NULL,
    answer TEXT,
    answered REAL
) WITHOUT ROWID;
CREATE TABLE deliveries (
    url TEXT PRIMARY KEY,
    at REAL NOT NULL,
    submission INTEGER NOT NULL,
    reason TEXT
, rest REAL NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO "deliveries" VALUES('http://127.0.0.1:18471/p0',1799180014.7075353,1,'changed: "More on post 0." was added in the text',0.0);
CREATE TABLE entries (
    reading INTEGER NOT NULL,
    page INTEGER NOT NULL,
    is_alternate INTEGER NOT NULL,
    PRIMARY KEY (reading, page)
) WITHOUT ROWID;
CREATE TABLE evidence (
    key INTEGER PRIMARY KEY,
    pages INTEGER NOT NULL,  -- Witnesses so far, where they add up.
    page INTEGER NOT NULL,  -- The first of them.
    runs INTEGER NOT NULL,  -- In which it had all the witnesses that it needed.
    at REAL NOT NULL
);
CREATE TABLE extended_sitemaps (url TEXT PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE incident_pages (
    page INTEGER PRIMARY KEY,
    incident TEXT NOT NULL,
    fate TEXT NOT NULL,
    reason TEXT NOT NULL,
    likeness INTEGER,
    accepted INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE incidents (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    started REAL NOT NULL,
    pages INTEGER NOT NULL,
    most_pages INTEGER NOT NULL,
    examples TEXT NOT NULL,
    reason TEXT NOT NULL,
    ended REAL,
    ending TEXT
);
CREATE TABLE inspections (at REAL NOT NULL);
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "meta" VALUES('account','65066a69');
INSERT INTO "meta" VALUES('domain','127.0.0.1');
INSERT INTO "meta" VALUES('last_plan','1799180012.684');
INSERT INTO "meta" VALUES('url','http://127.0.0.1:18471/');
CREATE TABLE outbox (
    url TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    queued REAL NOT NULL,
    held INTEGER NOT NULL DEFAULT 0,
    not_before REAL NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    failing_since REAL,
    error TEXT
, error_code TEXT, earlier TEXT) WITHOUT ROWID;
CREATE TABLE outbox_copies (
    receiver TEXT NOT NULL,
    url TEXT NOT NULL,
    reason TEXT NOT NULL,
    queued REAL NOT NULL,
    changed REAL NOT NULL,
    revision TEXT, -- Where a build's plan gave it, and `pages` does not have it.
    not_before REAL NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    failing_since REAL,
    error TEXT,
    error_code TEXT,
    PRIMARY KEY (receiver, url)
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
, code TEXT, revision TEXT, checked_at REAL NOT NULL DEFAULT 0, suspect INTEGER NOT NULL DEFAULT 0, liveliness REAL NOT NULL DEFAULT 0);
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
CREATE TABLE receipts (url TEXT PRIMARY KEY, at REAL NOT NULL, plan REAL NOT NULL, deploy TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "receipts" VALUES('http://127.0.0.1:18471/p0',1799180012.684,1799180012.684,'');
CREATE TABLE receivers (name TEXT PRIMARY KEY, seen REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE robots_versions (id INTEGER PRIMARY KEY, run INTEGER, at REAL NOT NULL, text TEXT NOT NULL);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started REAL NOT NULL,
    finished REAL,
    exit_code INTEGER,
    summary TEXT
, deploy TEXT, named INTEGER NOT NULL DEFAULT 0, sweep REAL);
CREATE TABLE signal_changes (
    id INTEGER PRIMARY KEY,
    page INTEGER NOT NULL,
    name TEXT NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    run INTEGER NOT NULL,
    at REAL NOT NULL
);
CREATE TABLE signals (page INTEGER PRIMARY KEY, signals TEXT NOT NULL);
CREATE TABLE sitemaps (
    url TEXT PRIMARY KEY,
    trusted INTEGER NOT NULL,
    listed INTEGER NOT NULL
, lacks_alternates INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
CREATE TABLE sources (page INTEGER PRIMARY KEY, source BLOB NOT NULL);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER,
    at REAL NOT NULL,
    endpoint TEXT NOT NULL,
    urls INTEGER NOT NULL,
    status INTEGER,
    reply TEXT NOT NULL
);
INSERT INTO "submissions" VALUES(1,NULL,1799180014.7075353,'http://127.0.0.1:18472/indexnow',1,200,'');
CREATE TABLE top_sitemaps (url TEXT PRIMARY KEY, run INTEGER NOT NULL) WITHOUT ROWID;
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
, code TEXT);
CREATE TABLE visits (
    announcement INTEGER NOT NULL,
    engine TEXT NOT NULL,
    told REAL NOT NULL,
    delay REAL NOT NULL,
    PRIMARY KEY (announcement, engine)
) WITHOUT ROWID;
CREATE TABLE volatile (
    page INTEGER NOT NULL,
    place TEXT NOT NULL,
    extent TEXT NOT NULL,
    detail TEXT NOT NULL,
    moved INTEGER NOT NULL,
    PRIMARY KEY (page, place, extent, detail)
) WITHOUT ROWID;
CREATE INDEX verdicts_by_url ON verdicts (url);
CREATE UNIQUE INDEX causes_of_page ON cause_pages (page, cause);
CREATE INDEX pages_of_incident ON incident_pages (fate, incident);
CREATE INDEX signal_changes_of_page ON signal_changes (page, name);
CREATE TRIGGER forget_page AFTER DELETE ON pages BEGIN
    DELETE FROM sources WHERE page = OLD.id;
    DELETE FROM cause_pages WHERE page = OLD.id;
    DELETE FROM incident_pages WHERE page = OLD.id;
    DELETE FROM signals WHERE page = OLD.id;
    DELETE FROM signal_changes WHERE page = OLD.id;
END;
CREATE INDEX entries_of_page ON entries (page);
CREATE TRIGGER forget_entries AFTER DELETE ON pages BEGIN
    UPDATE readings SET digest = NULL WHERE id IN (SELECT reading FROM entries WHERE page = OLD.id);
    DELETE FROM entries WHERE page = OLD.id;
END;
CREATE INDEX escaped_pages ON pages (url COLLATE NOCASE) WHERE instr(url, '%');
CREATE TRIGGER forget_extended AFTER DELETE ON sitemaps BEGIN
    DELETE FROM extended_sitemaps WHERE url = OLD.url;
END;
CREATE TRIGGER hold_waiting AFTER UPDATE OF held ON outbox WHEN NEW.held AND NOT OLD.held BEGIN
    UPDATE outbox SET earlier = OLD.reason WHERE url = NEW.url;
END;
CREATE TRIGGER restore_waiting AFTER DELETE ON outbox WHEN OLD.held AND OLD.earlier NOTNULL BEGIN
    INSERT INTO outbox (url, reason, queued, earlier) VALUES (OLD.url, OLD.earlier, OLD.queued, OLD.earlier);
END;
CREATE VIEW released_changes AS
SELECT name, url, reason, (julianday('now') - 2440587.5) * 86400 AS now FROM receivers CROSS JOIN outbox
WHERE NOT held AND substr(reason, 1, instr(reason, ':')) IN ('added:', 'changed:', 'removed:');
CREATE TRIGGER copy_queued AFTER INSERT ON outbox WHEN NEW.earlier IS NULL BEGIN
    INSERT INTO outbox_copies (receiver, url, reason, queued, changed)
    SELECT name, url, reason, now, now FROM released_changes WHERE url = NEW.url
    ON CONFLICT (receiver, url) DO UPDATE SET reason = excluded.reason, changed = excluded.changed, revision = NULL;
END;
CREATE TRIGGER copy_released AFTER UPDATE OF reason, held ON outbox BEGIN
    INSERT INTO outbox_copies (receiver, url, reason, queued, changed)
    SELECT name, url, reason, now, now FROM released_changes WHERE url = NEW.url
    ON CONFLICT (receiver, url) DO UPDATE SET reason = excluded.reason, changed = excluded.changed, revision = NULL;
END;
CREATE INDEX announcements_by_url ON announcements (url, announced);
CREATE INDEX superseded ON announcements (id) WHERE NOT latest;
CREATE TRIGGER supersede BEFORE INSERT ON announcements BEGIN
    UPDATE announcements SET latest = 0 WHERE url = NEW.url AND latest;
END;
CREATE INDEX visits_by_delay ON visits (engine, delay, told);
CREATE TRIGGER prune_visits AFTER DELETE ON announcements BEGIN
    DELETE FROM visits WHERE announcement = OLD.id;
END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('submissions',1);
COMMIT;
