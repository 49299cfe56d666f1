"""A state folder that version 0.1.0 (commit d627200) wrote, and the site as it last saw it.

The databases are SQLite's dumps of them. That version took a baseline, sent an edit of /p0, left an edit of /p1 waiting
for a key, held edits of /p2 to /p5, stored one webhook, and stamped a build of the site.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from tests.rig import page

HERE = Path(__file__).parent
PORT = "18471"  # Of the site then.


def pages(edited=range(6)):
    """Beside its text, each page has things that 0.1.0 did not read."""
    extras = (
        "<button disabled>Order</button><video poster='/still.jpg'></video><aside><p>Note {0} is its own.</p></aside>"
    )
    return {
        f"/p{number}": page(
            f"<p>The text of page {number}.{f' More on {number}.' * (number in edited)}</p>{extras.format(number)}",
            f"Page {number}",
            head="<link rel=alternate hreflang=de href=/de>",
        )
        for number in range(12)
    }


def moved(text, rig):
    return text.replace(f"1:{PORT}", f"1:{rig.site.server_port}").replace(f"1_{PORT}", f"1_{rig.site.server_port}")


def restore(rig):
    for file in (each for each in (HERE / "state").rglob("*") if each.is_file()):
        path = rig.state / moved(str(file.relative_to(HERE / "state")), rig)
        path.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".sql":
            with closing(sqlite3.connect(path.with_suffix(""))) as db:
                db.executescript(moved(file.read_text(), rig))
        else:
            path.write_text(moved(file.read_text(), rig))
