-- Keys and marks stand for what was read by an older format, so none of them would match again.
DROP TABLE evidence;
CREATE TABLE evidence (
    key INTEGER PRIMARY KEY,
    pages INTEGER NOT NULL,  -- Witnesses so far, where they add up.
    page INTEGER NOT NULL,  -- The first of them.
    runs INTEGER NOT NULL,  -- In which it had all the witnesses that it needed.
    at REAL NOT NULL
);

DROP TABLE volatile;
CREATE TABLE volatile (
    page INTEGER NOT NULL,
    place TEXT NOT NULL,
    extent TEXT NOT NULL,
    detail TEXT NOT NULL,
    moved INTEGER NOT NULL,
    PRIMARY KEY (page, place, extent, detail)
) WITHOUT ROWID;
