"""What version 0.2.0 (commit 615ee07) wrote for two sites, and each site as it last saw it.

`run_0_2` is the state of a shop that `run` watched, with an `on_change` program. In order, that version:

- sent an edit of /p0, which Bingbot then fetched, and /p1 by hand;
- held a new price on the first six pots, which was approved for good;
- held a sentence on /p2 to /p7, which was discarded for good, and another there, which was discarded once;
- ignored a new banner on every page;
- sent an edit of /p8 to IndexNow alone, and failed to deliver two of /p1 to either receiver;
- held a sentence on /p2 to /p7, and an incident in which /p9 to /p13 turned noindex;
- stamped a build.

A deploy's webhook, and one that names /p0, still wait for their runs.

`ci_0_2` is the state, the last plan and the live sitemap of a site that only `stamp --plan` and `submit --plan` served.
One deploy sent /p0. The next held a sentence on /p2 to /p7, and its edit of /p1 has not been submitted.
"""

import gzip
import json
import re
import sqlite3
from base64 import b64decode, b64encode
from contextlib import closing
from hashlib import blake2b
from pathlib import Path
from time import time

from tests.rig import page
from tests.sites import post, prose

HERE = Path(__file__).parent
SITE, ENDPOINT, PROGRAM = "127.0.0.1:18471", "127.0.0.1:18472", "127.0.0.1:18473"
WRITTEN = 1_799_180_017

FLAGS = ("--hold-min", "5", "--hold-share", "10%")
POTS = [f"/pot{number}" for number in range(6)]
WAVE = [f"/p{number}" for number in range(2, 8)]
CLOSED = [f"/p{number}" for number in range(9, 14)]
NOINDEX = "<meta name=robots content=noindex>"
FOR_GOOD, ONCE, HELD = "Write to us for a catalogue.", "We close in August.", "Every order is wrapped by hand."


def shop(*, rise=2, banner="We have moved", notes=(FOR_GOOD, ONCE, HELD), edited=(0, 1, 8), closed=CLOSED):
    promo = f'<div class=promo><a href="/sale">{banner}</a></div>'
    pages = {}
    for number in range(14):
        path = f"/p{number}"
        own = [note for note in notes if path in WAVE or (path, note) == ("/p1", HELD)]
        text = f"<p>More on post {number}.</p>" * (number in edited) + "".join(f"<p>{note}</p>" for note in own)
        pages[path] = post(number, text=text, after=promo, head=NOINDEX * (path in closed))
    for number, path in enumerate(POTS):
        text = f"{prose(path, 1)}<p class=price>£{20 + 3 * number + rise}.00</p>"
        pages[path] = page(text, f"Pot {number}", after=promo)
    return pages


def blog(*, edited=(0, 1), note=HELD):
    def text(number):
        return f"<p>More on post {number}.</p>" * (number in edited) + f"<p>{note}</p>" * bool(note and 2 <= number < 8)

    return {f"/p{number}": post(number, text=text(number)) for number in range(12)}


def restore(name, rig, program=None):
    """Into the rig's folder, as if it had been written for the rig's servers a minute ago."""
    ports = {SITE: rig.site, ENDPOINT: rig.endpoint} | ({PROGRAM: program} if program else {})
    shift = int(time()) - 60 - WRITTEN

    def moved(text):
        for old, server in ports.items():
            text = re.sub(f"(?<=127.0.0.1[:_]){old[-5:]}", str(server.server_port), text)
        return re.sub(rf"\b{WRITTEN // 10**5}\d{{5}}(?=\.\d)", lambda found: str(int(found[0]) + shift), text)

    def resealed(found):
        """The deploy's record is packed, and knows each page by a digest of its address."""
        record = json.loads(moved(gzip.decompress(b64decode(found[0])).decode()))
        text = json.dumps(record)
        for path in blog():
            text = text.replace(_digest(f"http://{SITE}{path}"), _digest(rig.url + path))
        return b64encode(gzip.compress(text.encode())).decode()

    for file in (each for each in (HERE / name).rglob("*") if each.is_file()):
        path = rig.folder / moved(str(file.relative_to(HERE / name)))
        path.parent.mkdir(parents=True, exist_ok=True)
        text = re.sub(r"(?<=Deployed with indexwhen )\S+", resealed, moved(file.read_text()))
        if file.suffix == ".sql":
            with closing(sqlite3.connect(path.with_suffix(""))) as db:
                db.executescript(text)
        else:
            path.write_text(text)


def _digest(url):
    return blake2b(url.encode(), digest_size=4).hexdigest()
