"""The store's tables. To change them, add a file to `migrations`: a released one is never edited."""

from importlib.resources import files

APPLICATION_ID = 0x49574845  # "IWHE"

# In the order of their names. A store's `user_version` is the number that it has had.
MIGRATIONS = sorted((files(__package__) / "migrations").iterdir(), key=lambda script: script.name)

# A run's working tables. They live in a temporary file, so memory stays flat and a killed run leaves nothing.
WORKING_TABLES = """
    CREATE TEMP TABLE chosen (page INTEGER PRIMARY KEY, role TEXT NOT NULL);
    CREATE TEMP TABLE queue (page INTEGER NOT NULL, conditional INTEGER NOT NULL);
    CREATE TEMP TABLE candidates (
        page INTEGER PRIMARY KEY,
        url TEXT NOT NULL,
        outcome TEXT NOT NULL,
        reason TEXT NOT NULL,
        code TEXT,
        state TEXT NOT NULL,
        target TEXT,
        fingerprint TEXT,
        quick BLOB,
        checksum INTEGER,
        etag TEXT,
        modified TEXT,
        likeness INTEGER,
        status INTEGER,
        accept INTEGER NOT NULL DEFAULT 1,
        edits TEXT,
        drift INTEGER NOT NULL DEFAULT 0,
        fate TEXT,
        fated_by TEXT,
        incident TEXT,
        stance TEXT,
        is_accepted INTEGER,
        is_published INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX temp.alike ON candidates (likeness);
    CREATE TEMP TABLE departures (page INTEGER PRIMARY KEY, answer TEXT, status INTEGER, leads_to TEXT);
    CREATE TEMP TABLE arrivals (page INTEGER PRIMARY KEY, former INTEGER, address TEXT UNIQUE, is_edited INTEGER DEFAULT 0);
    CREATE TEMP TABLE new_sources (page INTEGER PRIMARY KEY, source BLOB NOT NULL);
    CREATE TEMP TABLE comparisons (page INTEGER PRIMARY KEY, comparison BLOB NOT NULL);
    CREATE TEMP TABLE prepared (page INTEGER PRIMARY KEY, comparison BLOB NOT NULL);
    CREATE TEMP TABLE witnesses (key INTEGER PRIMARY KEY, place INTEGER, pages INTEGER, sampled INTEGER);
    CREATE INDEX temp.shapes ON witnesses (place) WHERE place NOTNULL;
    CREATE TEMP TABLE new_proofs (key INTEGER PRIMARY KEY);
    CREATE TEMP TABLE new_faded (fact INTEGER PRIMARY KEY, pages INTEGER);
    CREATE TEMP TABLE new_moves (page INTEGER, line INTEGER);
    CREATE TEMP TABLE new_causes (
        id TEXT PRIMARY KEY, headline TEXT, place TEXT, old TEXT, new TEXT, excuse TEXT, evidence TEXT,
        is_broad INTEGER, page INTEGER
    ) WITHOUT ROWID;
    CREATE TEMP TABLE new_cause_pages (page INTEGER, cause TEXT, counts INTEGER, PRIMARY KEY (page, cause)) WITHOUT ROWID;
    CREATE TEMP TABLE new_signals (page INTEGER PRIMARY KEY, signals TEXT NOT NULL);
    CREATE TEMP TABLE new_signal_changes (page INTEGER, name TEXT, old TEXT, new TEXT, PRIMARY KEY (page, name));
    CREATE TEMP TABLE troubles (
        page INTEGER PRIMARY KEY, url TEXT, kind TEXT, reason TEXT, likeness INTEGER, target TEXT,
        is_fresh INTEGER, is_open INTEGER
    );
    CREATE INDEX temp.leading ON troubles (target) WHERE target NOTNULL;
    CREATE TEMP TABLE undone (change INTEGER PRIMARY KEY, page INTEGER, fate TEXT);
    CREATE TEMP TABLE new_links (page INTEGER PRIMARY KEY, address INTEGER, digest INTEGER, targets TEXT);
    CREATE TEMP TABLE reached (address INTEGER PRIMARY KEY);
    CREATE TEMP TABLE outdated (change INTEGER);
"""
