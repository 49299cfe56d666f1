PRAGMA application_id = 0;
PRAGMA user_version = 2;
PRAGMA journal_mode = wal;
BEGIN TRANSACTION;
CREATE TABLE addresses (sender TEXT, item TEXT, page TEXT NOT NULL, PRIMARY KEY (sender, item)) WITHOUT ROWID;
CREATE TABLE named_pages (
        page TEXT PRIMARY KEY,
        named_by INTEGER NOT NULL,
        relist INTEGER NOT NULL,
        looks INTEGER NOT NULL,
        due REAL NOT NULL
    ) WITHOUT ROWID;
INSERT INTO "named_pages" VALUES('http://127.0.0.1:18471/p0',2,0,0,0.0);
CREATE TABLE triggers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        sender TEXT NOT NULL,
        delivery BLOB UNIQUE,
        stage INTEGER NOT NULL DEFAULT 0,
        at REAL NOT NULL
    , deploy TEXT);
INSERT INTO "triggers" VALUES(1,'generic',X'173928BE05F7DF8736AC7D6BC04AF7A9D5DEE10275303418FC82E438F5D2BAE7',0,1799179986.3437548,NULL);
INSERT INTO "triggers" VALUES(2,'generic',X'AF277BABC2CF20C2250AC3389EA18EEEB475CD1B12CF87A47C7B0476716DCF25',3,1799179986.3455765,NULL);
CREATE INDEX triggers_by_looks ON triggers (stage);
CREATE INDEX named_pages_by_due ON named_pages (due);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('triggers',2);
COMMIT;
