PRAGMA application_id = 0;
PRAGMA user_version = 0;
PRAGMA journal_mode = wal;
BEGIN TRANSACTION;
CREATE TABLE triggers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        sender TEXT NOT NULL,
        delivery BLOB UNIQUE,
        looks INTEGER NOT NULL DEFAULT 0,
        at REAL NOT NULL
    );
INSERT INTO "triggers" VALUES(1,'generic',X'6F6E65',0,1.79912418859485864639e+09);
CREATE INDEX triggers_by_looks ON triggers (looks);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('triggers',1);
COMMIT;
