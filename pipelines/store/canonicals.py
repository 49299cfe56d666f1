"""Canonicals that most of a site's pages share, which must be a slip of its template."""

from indexwhen.pipelines.store.this_run import ThisRun
from indexwhen.pipelines.values.outcomes import State

_ASIDE = "state = 'canonical' AND target = :target"


class Canonicals:
    def __init__(self, this_run: ThisRun) -> None:
        self.db, self.this_run = this_run.db, this_run

    def shared(self, fewest: int, *, accepted: bool = False) -> set[str]:
        """The canonicals that most listed pages name. With `accepted`, only those that were ignored before."""
        named = "SELECT 1 FROM pages WHERE target NOTNULL UNION ALL SELECT 1 FROM candidates WHERE target NOTNULL"
        if not self.db.execute(f"{named} LIMIT 1").fetchone():
            return set()
        rows = self.this_run.execute(
            """WITH read AS (
                SELECT CASE WHEN page IS NULL THEN pages.target ELSE candidates.target END AS target
                FROM pages LEFT JOIN candidates ON page = id
                WHERE listed >= :listing AND coalesce(candidates.state, pages.state) IN ('live', :state))
            SELECT target FROM read WHERE target IS NOT NULL GROUP BY target
            HAVING count(*) >= :fewest AND count(*) * 2 >= (SELECT count(*) FROM read)""",
            state=State.LIVE if accepted else State.CANONICAL,
            fewest=fewest,
        )
        return {target for (target,) in rows}

    def count_turned(self, target: str) -> int:
        """The pages that stood for themselves until they came to name `target`."""
        return self.this_run.number(
            f"""SELECT (SELECT count(*) FROM candidates WHERE {_ASIDE} AND outcome = 'removed')
                + (SELECT count(*) FROM incident_pages JOIN pages ON id = page WHERE {_ASIDE})""",
            target=target,
        )

    def recheck(self, target: str) -> None:
        """Make the pages that were set aside for naming `target` due again, as if that had not been seen."""
        with self.db:
            for statement in (
                f"UPDATE pages SET checked = :resume - 1 WHERE checked = :run AND {_ASIDE}",
                f"UPDATE pages SET state = 'new' WHERE {_ASIDE} AND fingerprint IS NULL",
                f"DELETE FROM candidates WHERE {_ASIDE}",
            ):
                self.this_run.execute(statement, target=target)
