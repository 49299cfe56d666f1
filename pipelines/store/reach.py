"""List the pages that links lead to, and delist those that they no longer reach. The caller commits."""

import json
from collections.abc import Sequence

from indexwhen.pipelines.store.addresses import Address
from indexwhen.pipelines.store.pages import IS_CANDIDATE
from indexwhen.pipelines.store.this_run import ThisRun
from indexwhen.pipelines.values.reasons import Reason

# A page that is gone leads nowhere, once that has been accepted.
_TRACE = """INSERT INTO reached WITH RECURSIVE onward (address) AS (
        SELECT id FROM addresses WHERE url IN (SELECT value FROM json_each(:roots))
        UNION SELECT a.id FROM entries CROSS JOIN pages p ON p.id = page CROSS JOIN addresses a USING (url)
        UNION SELECT value FROM onward CROSS JOIN links l USING (address) CROSS JOIN addresses a ON a.id = l.address
            LEFT JOIN pages p USING (url) LEFT JOIN new_links n ON n.page = p.id,
            json_each(coalesce(n.targets, l.targets))
        WHERE p.state IS NOT 'gone' AND value NOTNULL)
    SELECT address FROM onward"""
_LOST = """SELECT p.id FROM addresses a CROSS JOIN pages p USING (url)
    WHERE standing = 'followed' AND a.id NOT IN (SELECT address FROM reached)"""


class Reach:
    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run

    def relist(self, start: int) -> None:
        self.this_run.execute(
            """UPDATE pages SET listed = :listing, start = :own WHERE listed < :listing
            AND url IN (SELECT url FROM addresses WHERE standing = 'followed') AND id NOT IN (SELECT page FROM entries)""",
            own=start,
        )

    def list_page(self, address: Address, start: int) -> int:
        """The page's id, or 0 if this run has checked it. What it was known to link to is linked again."""
        values = {"url": address.url, "news": address.is_news, "own": start, "address": address.id}
        for statement in (
            """DELETE FROM candidates WHERE outcome = 'delisted' AND page = (SELECT id FROM pages WHERE url = :url)""",
            """INSERT INTO pages (url, announce, start, listed, first_seen) VALUES (:url, :news, :own, :listing, :now)
            ON CONFLICT (url) DO UPDATE SET listed = :listing, start = :own,
                checked = iif(outcome IS 'delisted', min(checked, :resume - 1), checked) WHERE listed < :listing""",
            """UPDATE addresses SET standing = 'waiting', found = :run WHERE standing = 'unlinked'
            AND id IN (SELECT value FROM links, json_each(targets) WHERE address = :address)""",
        ):
            self.this_run.execute(statement, **values)
        query = f"SELECT max(id) FROM pages WHERE url = :url AND checked < :resume AND NOT {IS_CANDIDATE}"
        return self.this_run.number(query, **values)

    def has_staged(self) -> bool:
        return bool(self.db.execute("SELECT 1 FROM new_links LIMIT 1").fetchone())

    def accept_staged(self) -> bool:
        """The links of the changed pages that the verdict has accepted. Whether there were any."""
        accepted = self.db.execute(
            """INSERT OR REPLACE INTO links SELECT address, digest, targets FROM new_links CROSS JOIN candidates USING (page)
            WHERE accept AND state = 'live' AND outcome != 'unknown'"""
        ).rowcount
        self.db.execute("DELETE FROM new_links")
        return bool(accepted)

    def trace(self, roots: Sequence[str]) -> None:
        """Find all that links lead to, from these addresses and from the sitemaps' pages."""
        self.db.execute("DELETE FROM reached")
        self.this_run.execute(_TRACE, roots=json.dumps(roots))

    def lost(self) -> list[int]:
        """The pages that were followed, and that `trace` has not reached."""
        return [page for (page,) in self.db.execute(_LOST)]

    def delist(self, reason: Reason) -> None:
        """The lost pages leave the listing. What this run has read of them is not accepted."""
        verdict = "outcome = 'delisted', reason = :reason, code = :code"
        changed = "state = 'live' AND outcome != 'unknown'"
        for statement in (
            f"""DELETE FROM new_cause_pages
            WHERE page IN (SELECT page FROM candidates WHERE {changed} AND page IN ({_LOST}))""",
            f"UPDATE candidates SET {verdict}, accept = 0, edits = NULL WHERE {changed} AND page IN ({_LOST})",
            f"""UPDATE pages SET {verdict}, since = :now
            WHERE id IN ({_LOST}) AND checked >= :resume AND outcome IN ('unchanged', 'baseline')""",
            f"UPDATE pages SET listed = :listing - 1 WHERE id IN ({_LOST}) AND listed >= :listing",
        ):
            self.this_run.execute(statement, reason=str(reason), code=reason.code.id)

    def settle_addresses(self) -> None:
        """As `trace` has found them. One that is neither linked nor a known page is forgotten."""
        unreached = "id NOT IN (SELECT address FROM reached)"
        for statement in (
            f"DELETE FROM addresses WHERE {unreached} AND url NOT IN (SELECT url FROM pages)",
            "DELETE FROM links WHERE address NOT IN (SELECT id FROM addresses)",
            f"UPDATE addresses SET standing = 'unlinked' WHERE standing != 'unlinked' AND {unreached}",
            # Their targets may have been forgotten, so they are read anew if they come back.
            f"UPDATE links SET digest = NULL WHERE address IN (SELECT id FROM addresses WHERE {unreached})",
            f"UPDATE addresses SET standing = 'waiting', found = :run WHERE standing = 'unlinked' AND NOT {unreached}",
            "DELETE FROM meta WHERE name = 'links_lost'",
        ):
            self.this_run.execute(statement)
