ALTER TABLE runs ADD COLUMN deploy TEXT;
ALTER TABLE runs ADD COLUMN named INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN sweep REAL;
ALTER TABLE verdicts ADD COLUMN code TEXT;

ALTER TABLE pages ADD COLUMN code TEXT;
ALTER TABLE pages ADD COLUMN revision TEXT;
ALTER TABLE pages ADD COLUMN checked_at REAL NOT NULL DEFAULT 0;
-- It seemed to have changed, and that is still to be confirmed.
ALTER TABLE pages ADD COLUMN suspect INTEGER NOT NULL DEFAULT 0;
-- How often it changes: each change adds 1, which then fades.
ALTER TABLE pages ADD COLUMN liveliness REAL NOT NULL DEFAULT 0;

UPDATE pages SET
    revision = substr(fingerprint, 1, 16),
    checked_at = coalesce((SELECT started FROM runs WHERE id = checked), 0),
    suspect = outcome IS 'unknown' AND reason GLOB 'it seems to have changed*',
    liveliness = changed NOTNULL;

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

-- What became of a cause on a page, the last time that it showed there: sent, held, ignored or discarded.
CREATE TABLE cause_pages (
    cause TEXT NOT NULL,
    page INTEGER NOT NULL,
    state TEXT NOT NULL,
    run INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (state, cause, page)
) WITHOUT ROWID;
CREATE UNIQUE INDEX causes_of_page ON cause_pages (page, cause);

-- The changes that were held as a flat list become one cause, and their dates wait for its answer.
INSERT INTO cause_pages SELECT '00000000', id, 'held', coalesce(changed, checked), queued
FROM outbox JOIN pages USING (url) WHERE held;

INSERT INTO causes (id, headline, place, url, old, new, evidence, is_broad, first_seen, seen)
SELECT '00000000', 'many pages changed at once', '', url, '', reason, '', 1, min(queued), queued
FROM outbox WHERE held GROUP BY held;

UPDATE pages SET (changed, changed_at) = (
    SELECT max(run), at FROM verdicts v
    WHERE v.url = pages.url AND v.run < pages.changed AND v.outcome IN ('added', 'changed', 'removed'))
WHERE id IN (SELECT page FROM cause_pages);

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

-- A page stays here until it is back. Its `fate` is held, watched (where nothing is held), sent or dropped.
-- It is `accepted` once the store has taken the trouble for the page's real state.
CREATE TABLE incident_pages (
    page INTEGER PRIMARY KEY,
    incident TEXT NOT NULL,
    fate TEXT NOT NULL,
    reason TEXT NOT NULL,
    likeness INTEGER,
    accepted INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX pages_of_incident ON incident_pages (fate, incident);

CREATE TABLE signals (page INTEGER PRIMARY KEY, signals TEXT NOT NULL);

CREATE TABLE signal_changes (
    id INTEGER PRIMARY KEY,
    page INTEGER NOT NULL,
    name TEXT NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    run INTEGER NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX signal_changes_of_page ON signal_changes (page, name);

CREATE TABLE robots_versions (id INTEGER PRIMARY KEY, run INTEGER, at REAL NOT NULL, text TEXT NOT NULL);

CREATE TRIGGER forget_page AFTER DELETE ON pages BEGIN
    DELETE FROM sources WHERE page = OLD.id;
    DELETE FROM cause_pages WHERE page = OLD.id;
    DELETE FROM incident_pages WHERE page = OLD.id;
    DELETE FROM signals WHERE page = OLD.id;
    DELETE FROM signal_changes WHERE page = OLD.id;
END;

INSERT INTO robots_versions (at, text)
SELECT coalesce((SELECT max(started) FROM runs), 0), value FROM meta WHERE name = 'robots';
