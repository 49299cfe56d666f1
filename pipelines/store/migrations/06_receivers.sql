ALTER TABLE outbox ADD COLUMN error_code TEXT;
UPDATE outbox SET error_code = CASE
    WHEN error GLOB 'the endpoint gave *' THEN 'receiver_silent'
    WHEN error GLOB 'the endpoint answered 5*' OR error GLOB '* 403 SiteVerificationNotCompleted'
        OR substr(error, 23, 3) IN ('400', '408', '413', '422', '429') THEN 'receiver_declined'
    WHEN error GLOB 'the endpoint answered *' THEN 'receiver_misset'
    WHEN error GLOB 'The key file *' THEN 'key_file_wrong'
    ELSE 'outside_key_folder' END
WHERE error NOTNULL;

-- The seconds after `at` in which the URL is not sent again.
ALTER TABLE deliveries ADD COLUMN rest REAL NOT NULL DEFAULT 0;
UPDATE deliveries SET rest = 9e999;

-- The receivers besides IndexNow, and their own copies of the outbox's changes.
CREATE TABLE receivers (name TEXT PRIMARY KEY, seen REAL NOT NULL) WITHOUT ROWID;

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

-- A row that waits for a key can become held. `earlier` keeps its change, for when the hold is dropped.
ALTER TABLE outbox ADD COLUMN earlier TEXT;

CREATE TRIGGER hold_waiting AFTER UPDATE OF held ON outbox WHEN NEW.held AND NOT OLD.held BEGIN
    UPDATE outbox SET earlier = OLD.reason WHERE url = NEW.url;
END;

CREATE TRIGGER restore_waiting AFTER DELETE ON outbox WHEN OLD.held AND OLD.earlier NOTNULL BEGIN
    INSERT INTO outbox (url, reason, queued, earlier) VALUES (OLD.url, OLD.earlier, OLD.queued, OLD.earlier);
END;

-- Whatever queues or releases a change copies it in the same transaction. A URL that is submitted by hand is no change.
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

-- Each time that the engines were told of a URL. `inspect_after` is when Google may next be asked about it.
CREATE TABLE announcements (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    announced REAL NOT NULL,
    outcome TEXT,
    latest INTEGER NOT NULL DEFAULT 1,
    inspect_after REAL NOT NULL DEFAULT 0
);
INSERT INTO announcements (url, announced, outcome)
SELECT url, at, nullif(substr(reason, 1, max(0, instr(reason, ':') - 1)), '') FROM deliveries ORDER BY at;
CREATE INDEX announcements_by_url ON announcements (url, announced);
CREATE INDEX superseded ON announcements (id) WHERE NOT latest;

CREATE TRIGGER supersede BEFORE INSERT ON announcements BEGIN
    UPDATE announcements SET latest = 0 WHERE url = NEW.url AND latest;
END;

-- Each engine's first fetch after an announcement, which was made at `told`.
CREATE TABLE visits (
    announcement INTEGER NOT NULL,
    engine TEXT NOT NULL,
    told REAL NOT NULL,
    delay REAL NOT NULL,
    PRIMARY KEY (announcement, engine)
) WITHOUT ROWID;
CREATE INDEX visits_by_delay ON visits (engine, delay, told);

CREATE TRIGGER prune_visits AFTER DELETE ON announcements BEGIN
    DELETE FROM visits WHERE announcement = OLD.id;
END;

-- When Google's URL Inspection was asked in the last day, for its quota.
CREATE TABLE inspections (at REAL NOT NULL);

-- The sitemaps that no index names, as of the last run that read any.
CREATE TABLE top_sitemaps (url TEXT PRIMARY KEY, run INTEGER NOT NULL) WITHOUT ROWID;
