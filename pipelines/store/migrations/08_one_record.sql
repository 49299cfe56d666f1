-- A change is one row of `verdicts`. A setback of a page has no fate, and neither has a change in the ledger of `stamp`.
ALTER TABLE verdicts ADD COLUMN fate TEXT;
ALTER TABLE verdicts ADD COLUMN fated_at REAL;
ALTER TABLE verdicts ADD COLUMN fated_by TEXT;
ALTER TABLE verdicts ADD COLUMN revision TEXT;
ALTER TABLE verdicts ADD COLUMN deploy TEXT;
ALTER TABLE verdicts ADD COLUMN planned REAL;  -- For a plan's change, the time of the plan that first had it.
ALTER TABLE verdicts ADD COLUMN drift INTEGER NOT NULL DEFAULT 0;  -- With that of its reversal, it adds up to 0.
ALTER TABLE verdicts ADD COLUMN is_firm INTEGER NOT NULL DEFAULT 0;  -- It can no longer be undone.
ALTER TABLE incidents ADD COLUMN is_exact INTEGER NOT NULL DEFAULT 1;

DROP TRIGGER hold_waiting;
DROP TRIGGER restore_waiting;
DROP TRIGGER copy_queued;
DROP TRIGGER copy_released;
DROP TRIGGER supersede;
DROP TRIGGER prune_visits;
DROP TRIGGER forget_page;
DROP VIEW released_changes;
ALTER TABLE outbox RENAME TO old_outbox;
ALTER TABLE deliveries RENAME TO old_deliveries;
ALTER TABLE cause_pages RENAME TO old_cause_pages;

-- All that waits or was last delivered, with the outcome that stood in front of its reason.
CREATE TEMP TABLE known AS
SELECT url, at, kind, iif(outcome IN ('added', 'changed', 'removed'), outcome, 'submitted') AS outcome,
    iif(outcome IN ('added', 'changed', 'removed'), substr(reason, length(outcome) + 3), reason) AS reason
FROM (SELECT *, substr(reason, 1, instr(reason, ':') - 1) AS outcome FROM (
    SELECT url, at, 'delivered' AS kind, coalesce(reason, '') AS reason FROM old_deliveries
    UNION ALL SELECT url, queued, 'earlier', earlier FROM old_outbox WHERE held AND earlier NOTNULL
    UNION ALL SELECT url, changed, 'copy', reason FROM outbox_copies
    UNION ALL SELECT url, queued, iif(held, 'held', 'waiting'), reason FROM old_outbox));
CREATE INDEX temp.known_by_url ON known (url, kind);

-- These last only as long as the migration, which would be quadratic without them.
CREATE INDEX runs_by_start ON runs (started);
CREATE INDEX copies_by_url ON outbox_copies (url);

-- Plans, URLs sent by hand and pruned verdicts had no row.
INSERT INTO verdicts (run, at, url, outcome, reason)
SELECT coalesce((SELECT id FROM runs WHERE started <= min_at ORDER BY started DESC, id DESC LIMIT 1), 0), min_at, url, outcome, reason FROM (
    SELECT url, outcome, reason, min(at) AS min_at FROM known k
    WHERE NOT EXISTS (SELECT 1 FROM verdicts v WHERE v.url = k.url AND v.outcome = k.outcome AND v.reason = k.reason)
    GROUP BY url, outcome, reason ORDER BY 4);
DROP INDEX runs_by_start;

ALTER TABLE known ADD COLUMN change INTEGER;
UPDATE known SET change = (
    SELECT coalesce(max(id) FILTER (WHERE known.kind != 'delivered' OR v.at <= known.at), max(id))
    FROM verdicts v WHERE v.url = known.url AND v.outcome = known.outcome AND v.reason = known.reason);
-- What waited before a hold may have the same reason as the change that is held, and must not share its fate.
UPDATE known SET change = coalesce((
    SELECT max(id) FROM verdicts v
    WHERE v.url = known.url AND v.outcome = known.outcome AND v.reason = known.reason AND v.id < known.change), change)
WHERE kind != 'held' AND change IN (SELECT change FROM known WHERE kind = 'held');

UPDATE verdicts SET deploy = (SELECT deploy FROM runs WHERE id = run);
UPDATE verdicts SET (planned, deploy) = (SELECT at, nullif(deploy, '') FROM receipts WHERE url = verdicts.url)
WHERE id IN (SELECT max(change) FROM known JOIN receipts USING (url) WHERE kind != 'held' GROUP BY url);

-- A change was sent if its URL was announced before the page changed again.
UPDATE verdicts SET fated_by = 'run', fated_at = coalesce(sent, next, at), is_firm = 1,
    fate = CASE WHEN was_discarded THEN 'discarded' WHEN sent NOTNULL THEN 'sent' WHEN next NOTNULL THEN 'replaced' ELSE 'discarded' END
FROM (
    SELECT id AS change, next,
        (SELECT min(announced) FROM announcements a WHERE a.url = v.url AND announced >= at AND announced < coalesce(next, 9e999)) AS sent,
        EXISTS (SELECT 1 FROM pages p CROSS JOIN old_cause_pages c ON c.page = p.id AND +c.state = 'discarded' AND c.run = v.run
            WHERE p.url = v.url AND coalesce(p.changed, 0) != v.run) AS was_discarded
    FROM (SELECT id, url, run, at, lead(at) OVER (PARTITION BY url ORDER BY at, id) AS next FROM verdicts
        WHERE outcome IN ('added', 'changed', 'removed', 'submitted')) v)
WHERE id = change AND EXISTS (SELECT 1 FROM known UNION ALL SELECT 1 FROM old_cause_pages WHERE state = 'discarded');
UPDATE verdicts SET fate = 'sent', fated_at = known.at FROM known WHERE id = change AND kind = 'delivered';
UPDATE verdicts SET fate = 'waiting', fated_at = at WHERE id IN (SELECT change FROM known WHERE kind IN ('waiting', 'earlier'));
UPDATE verdicts SET fate = 'held', fated_at = at, is_firm = 0 WHERE id IN (SELECT change FROM known WHERE kind = 'held');
UPDATE verdicts SET fated_by = 'command' WHERE fate = 'discarded';
UPDATE verdicts SET is_firm = 1 WHERE fate = 'held' AND url IN (
    SELECT url FROM old_cause_pages JOIN pages ON id = page WHERE old_cause_pages.state = 'held' GROUP BY url HAVING min(run) < max(run));
UPDATE verdicts SET fate = 'sent' WHERE fate = 'waiting' AND EXISTS (SELECT 1 FROM receivers)
    AND NOT EXISTS (SELECT 1 FROM meta WHERE name = 'account') AND url NOT IN (SELECT url FROM outbox_copies);
UPDATE verdicts SET revision = coalesce(
    (SELECT max(revision) FROM outbox_copies WHERE url = verdicts.url), (SELECT revision FROM pages WHERE url = verdicts.url))
WHERE id IN (SELECT change FROM known WHERE kind != 'delivered');

INSERT INTO verdicts (run, at, url, outcome, reason, fate, fated_at, fated_by)
SELECT run, at, pages.url, 'template', min(headline), 'ignored', at, 'run'
FROM old_cause_pages JOIN pages ON pages.id = page JOIN causes ON causes.id = cause
WHERE old_cause_pages.state = 'ignored' GROUP BY page, run;

CREATE INDEX unsent ON verdicts (fate, url) WHERE fate IN ('waiting', 'held');
CREATE INDEX notable ON verdicts (id) WHERE fate IS NOT 'ignored';

-- Each change's causes. `state` is held, ignored or sent, or else the change's fate.
CREATE TABLE cause_pages (
    state TEXT NOT NULL,
    cause TEXT NOT NULL,
    page INTEGER NOT NULL,
    change INTEGER NOT NULL,
    run INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (state, cause, page, change)
) WITHOUT ROWID;
DROP INDEX causes_of_page;
CREATE INDEX causes_of_page ON cause_pages (page, cause);
CREATE INDEX causes_of_change ON cause_pages (change);
INSERT INTO cause_pages (cause, page, state, run, at, change) SELECT cause, page, c.state, run, at, coalesce((
    SELECT max(id) FROM verdicts v WHERE v.url = pages.url AND iif(c.state = 'held', fate = 'held',
        v.run = c.run AND (fate IS 'ignored') = (c.state = 'ignored'))), 0)
FROM old_cause_pages c JOIN pages ON pages.id = page;

CREATE TABLE outbox (
    url TEXT NOT NULL,
    receiver TEXT NOT NULL,
    change INTEGER NOT NULL,
    queued REAL NOT NULL,
    not_before REAL NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    failing_since REAL,
    error TEXT,
    error_code TEXT,
    PRIMARY KEY (url, receiver)
) WITHOUT ROWID;
INSERT INTO outbox SELECT url, 'indexnow', change, queued, not_before, attempts, failing_since, error, error_code
FROM old_outbox JOIN known USING (url) WHERE kind IN ('waiting', 'earlier');
INSERT INTO outbox SELECT url, receiver, max(change), queued, not_before, attempts, failing_since, error, error_code
FROM outbox_copies JOIN known USING (url) WHERE kind = 'copy' GROUP BY url, receiver;

-- Each time that a receiver accepted a change.
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    receiver TEXT NOT NULL,
    change INTEGER,
    at REAL NOT NULL,
    submission INTEGER,
    outcome TEXT NOT NULL,
    latest INTEGER NOT NULL DEFAULT 1,  -- Of this URL to this receiver.
    rest REAL NOT NULL DEFAULT 0,  -- The seconds after `at` in which the URL is not sent again.
    is_announcement INTEGER NOT NULL,  -- Engines' visits are counted from it.
    inspect_after REAL NOT NULL DEFAULT 0  -- When Google may next be asked about it.
);
INSERT INTO deliveries
SELECT a.id, a.url, iif(announced <= coalesce(d.at, 0), 'indexnow', 'google'),
    coalesce((SELECT change FROM known k WHERE k.url = a.url AND kind = 'delivered' AND k.at = announced),
        (SELECT max(id) FROM verdicts v WHERE v.url = a.url AND fate = 'sent' AND v.at <= announced)),
    announced, iif(announced = d.at, submission, NULL), coalesce(outcome, 'submitted'), latest OR announced IS d.at,
    iif(announced = d.at, rest, 0), 1, inspect_after
FROM announcements a LEFT JOIN old_deliveries d USING (url);
CREATE INDEX deliveries_by_url ON deliveries (url, at);
CREATE INDEX superseded_deliveries ON deliveries (id) WHERE NOT latest;

DROP TABLE known;
DROP TABLE old_outbox;
DROP TABLE old_deliveries;
DROP TABLE old_cause_pages;
DROP TABLE outbox_copies;
DROP TABLE announcements;
DROP TABLE receipts;

CREATE TRIGGER forget_visits AFTER DELETE ON deliveries BEGIN
    DELETE FROM visits WHERE announcement = OLD.id;
END;

CREATE TRIGGER forget_page AFTER DELETE ON pages BEGIN
    DELETE FROM sources WHERE page = OLD.id;
    DELETE FROM cause_pages WHERE page = OLD.id;
    DELETE FROM incident_pages WHERE page = OLD.id;
    DELETE FROM signals WHERE page = OLD.id;
    DELETE FROM signal_changes WHERE page = OLD.id;
END;
