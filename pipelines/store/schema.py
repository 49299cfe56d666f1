"""The store's tables. To change them, add a file to `migrations`: a released one is never edited."""

from importlib.resources import files

APPLICATION_ID = 0x49574845  # "IWHE"

# In the order of their names. A store's `user_version` is the number that it has had.
MIGRATIONS = sorted((files(__package__) / "migrations").iterdir(), key=lambda script: script.name)

# A run's working tables. They live in a temporary file, so memory stays flat and a killed run leaves nothing.
WORKING_TABLES = """
    CREATE TEMP TABLE queue (page INTEGER NOT NULL, conditional INTEGER NOT NULL);
    CREATE TEMP TABLE candidates (
        page INTEGER PRIMARY KEY,
        url TEXT NOT NULL,
        outcome TEXT NOT NULL,
        reason TEXT NOT NULL,
        state TEXT NOT NULL,
        target TEXT,
        fingerprint TEXT,
        quick BLOB,
        checksum INTEGER,
        etag TEXT,
        modified TEXT,
        likeness INTEGER,
        accept INTEGER NOT NULL DEFAULT 1,
        edits TEXT
    );
    CREATE INDEX temp.alike ON candidates (likeness);
    CREATE TEMP TABLE new_sources (page INTEGER PRIMARY KEY, source BLOB NOT NULL);
    CREATE TEMP TABLE comparisons (page INTEGER PRIMARY KEY, comparison BLOB NOT NULL);
    CREATE TEMP TABLE witnesses (key INTEGER PRIMARY KEY, pages INTEGER NOT NULL, page INTEGER, lasting INTEGER);
"""
