-- What a report needs of the runs that `runs` no longer has.
CREATE TABLE old_runs (
    id INTEGER PRIMARY KEY,
    started REAL NOT NULL,
    exit_code INTEGER,
    summary TEXT,
    deploy TEXT,
    named INTEGER NOT NULL,
    sweep REAL
);

-- Every page that an incident has had, and the run in which it first came. One that comes again gets a higher id.
CREATE TABLE incident_members (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    incident TEXT NOT NULL,
    page INTEGER NOT NULL,
    url TEXT NOT NULL,
    reason TEXT NOT NULL,
    run INTEGER NOT NULL
);
CREATE INDEX members_of_incident ON incident_members (incident, page);

CREATE TRIGGER note_member AFTER INSERT ON incident_pages BEGIN
    INSERT INTO incident_members (incident, page, url, reason, run)
    SELECT NEW.incident, id, url, NEW.reason, coalesce((SELECT max(id) FROM runs), 0) FROM pages WHERE id = NEW.page;
END;

CREATE TRIGGER note_moved_member AFTER UPDATE OF incident ON incident_pages WHEN NEW.incident != OLD.incident BEGIN
    INSERT INTO incident_members (incident, page, url, reason, run)
    SELECT NEW.incident, id, url, NEW.reason, coalesce((SELECT max(id) FROM runs), 0) FROM pages WHERE id = NEW.page;
END;

CREATE TRIGGER keep_member_once AFTER INSERT ON incident_members BEGIN
    UPDATE incident_members SET (reason, run) = (
        SELECT reason, run FROM incident_members WHERE incident = NEW.incident AND page = NEW.page ORDER BY id LIMIT 1)
    WHERE id = NEW.id;
    DELETE FROM incident_members WHERE incident = NEW.incident AND page = NEW.page AND id < NEW.id;
END;

CREATE TRIGGER forget_members AFTER DELETE ON incidents BEGIN
    DELETE FROM incident_members WHERE incident = OLD.id;
END;

INSERT INTO incident_members (incident, page, url, reason, run)
SELECT incident, id, url, i.reason, coalesce((SELECT max(id) FROM runs), 0) FROM incident_pages i JOIN pages ON id = page;

-- The days, counted in UTC from 1970, of which an access log had a line.
CREATE TABLE log_days (day INTEGER PRIMARY KEY);
INSERT INTO log_days SELECT DISTINCT CAST((told + delay) / 86400 AS INTEGER) FROM visits WHERE engine != 'Googlebot';

-- For the search, which would be slow if it read all of each page's signals.
CREATE TABLE titles (page INTEGER PRIMARY KEY, title TEXT);
INSERT INTO titles SELECT page, json_extract(signals, '$.title') FROM signals;

CREATE TRIGGER note_title AFTER INSERT ON signals BEGIN
    DELETE FROM titles WHERE page = NEW.page;
    INSERT INTO titles VALUES (NEW.page, json_extract(NEW.signals, '$.title'));
END;

-- The places that a person has called noise, and the pages on which that holds.
CREATE TABLE ignored_places (
    page INTEGER NOT NULL,
    spot TEXT NOT NULL,
    headline TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (page, spot)
) WITHOUT ROWID;

CREATE TRIGGER forget_title_and_places AFTER DELETE ON pages BEGIN
    DELETE FROM titles WHERE page = OLD.id;
    DELETE FROM ignored_places WHERE page = OLD.id;
END;

CREATE INDEX sent_by_time ON deliveries (at) WHERE receiver = 'indexnow';
CREATE INDEX unreadable_pages ON pages (id) WHERE outcome = 'unknown';
