"""`%d0` and `%D0` name the same page. It is stored as the site spells it, and keeps its history when that changes."""

from collections.abc import Mapping
from sqlite3 import Connection

from indexwhen.pipelines.values.site import folded

_TABLES_OF_SITEMAPS = ("sitemaps", "readings", "extended_sitemaps", "top_sitemaps")


def as_stored(db: Connection, url: str) -> str:
    """The address itself, unless only another spelling of it is stored."""
    if "%" not in url:
        return url
    rows = db.execute("SELECT url FROM pages WHERE url = ? COLLATE NOCASE AND instr(url, '%')", (url,))
    alike = [stored for (stored,) in rows]
    return url if url in alike else next((each for each in alike if folded(each) == folded(url)), url)


def respell(db: Connection, new_by_old: Mapping[str, str]) -> None:
    """In every table that names pages by their address, within the caller's transaction."""
    db.execute("CREATE TEMP TABLE IF NOT EXISTS respelt (old TEXT PRIMARY KEY, new TEXT NOT NULL) WITHOUT ROWID")
    db.executemany("INSERT INTO respelt VALUES (?, ?)", new_by_old.items())
    tables = db.execute(
        """SELECT t.name FROM sqlite_master t JOIN pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.name = 'url'"""
    ).fetchall()
    for (table,) in tables:
        if table not in _TABLES_OF_SITEMAPS:
            db.execute(
                f"""UPDATE OR IGNORE {table} SET url = (SELECT new FROM respelt WHERE old = url)
                WHERE url IN (SELECT old FROM respelt)"""
            )
    db.execute("DELETE FROM respelt")
