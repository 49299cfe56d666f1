-- What excused an edit under the earlier rules must excuse nothing now.
DROP TABLE evidence;
DELETE FROM volatile;

-- Edits that had all their witnesses, and pages that came or went.
CREATE TABLE proofs (key INTEGER PRIMARY KEY, run INTEGER NOT NULL, at REAL NOT NULL);

-- What so many sampled pages had in common, until a template edit took it away.
CREATE TABLE faded (fact INTEGER PRIMARY KEY, pages INTEGER NOT NULL, at REAL NOT NULL);

-- How many times a line's figure has moved on a page.
CREATE TABLE line_moves (
    page INTEGER NOT NULL,
    line INTEGER NOT NULL,
    times INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (page, line)
) WITHOUT ROWID;
CREATE INDEX restless_lines ON line_moves (line, times);

CREATE TRIGGER forget_moves AFTER DELETE ON pages BEGIN
    DELETE FROM line_moves WHERE page = OLD.id;
END;
