CREATE TABLE extended_sitemaps (url TEXT PRIMARY KEY, body BLOB NOT NULL);

CREATE TRIGGER forget_extended AFTER DELETE ON sitemaps BEGIN
    DELETE FROM extended_sitemaps WHERE url = OLD.url;
END;

CREATE TABLE receipts (url TEXT PRIMARY KEY, at REAL NOT NULL, plan REAL NOT NULL, deploy TEXT NOT NULL) WITHOUT ROWID;
