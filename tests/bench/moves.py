"""A site gets a new theme and unrelated paths: `python -m tests.bench.moves [PAGES]`.

A tenth of its pages have no redirect, a tenth are edited, and a hundredth are deleted, with as many new ones added.
"""

import shutil
import sys
from hashlib import sha256
from itertools import accumulate
from random import Random

from tests.bench.measure import heading, indexwhen, measure, row
from tests.bench.sites import nginx
from tests.rig import BIN

_WORDS = [
    f"{Random(n).choice('bdfgklmnprst')}{n:x}o".translate(str.maketrans("0123456789", "aeiouyhwzv"))
    for n in range(5000)
]
_WEIGHTS = [*accumulate(1 / rank for rank in range(1, len(_WORDS) + 1))]  # As in a language.
_THEMES = (
    "<body><nav><a href='/'>Home</a></nav><main><h1>{}</h1><div class='text'>{}</div><div class='sign'>Written for the yard, where all of our pots are made.</div></main>",
    "<body><div class='shell'><article><h1 class='title'>{}</h1><div class='body'>{}</div></article>"
    "<div class='promo'>Sign up to hear of our new pots every month.</div></div>",
)


def text(seed, count):
    return " ".join(Random(seed).choices(_WORDS, cum_weights=_WEIGHTS, k=count)).capitalize()


def html(number, theme, *, is_edited=False):
    """Ten pages in a row share a paragraph, as the variants of a product do."""
    seeds = [f"{number} a", f"{number} b{is_edited}", f"{number} c", f"family {number // 10}"]
    title = text(number, 4)
    return f"<title>{title}</title>" + _THEMES[theme].format(
        title, "".join(f"<p>{text(each, 40)}.</p>" for each in seeds)
    )


def new_path(number):
    digest = sha256(b"%d" % number).hexdigest()
    return f"/{digest[:2]}/{digest[2:14]}.html"


def main(count=50_000):
    old = {f"/old/{n // 1000}/{n}.html": n for n in range(count)}
    kept = {path: n for path, n in old.items() if n % 100 != 7}
    rules = "".join(f"{path} {new_path(n)};\n" for path, n in kept.items() if n % 10 != 1)
    gone = "error_page 404 = @gone; location @gone { if ($to) { return 301 $to; } return 404; }"
    with nginx(gone, shared=f"map_hash_max_size 262144; map_hash_bucket_size 256; map $uri $to {{ {rules} }}") as host:
        state = "--state", host.folder / "state", "--json"
        for path, n in old.items():
            host.write(path, html(n, 0))
        host.list(old)
        first = indexwhen(host.folder, host.url, baseline=count)
        shutil.rmtree(host.site / "old")
        numbers = [*kept.values(), *range(count, count + count // 100)]
        for n in numbers:
            host.write(new_path(n), html(n, 1, is_edited=n // 10 % 10 == 3), 1)
        host.list(map(new_path, numbers))
        run = measure(host.folder, BIN / "indexwhen", "run", host.url, *state, codes=(0, 3))
        listing = measure(host.folder, BIN / "indexwhen", "moves", *state)
        found = {each["address"].removeprefix(host.url): each["target"] for each in listing.json["sites"][0]["moves"]}
        right = {path for path, n in kept.items() if found[path] == host.url + new_path(n)}
        lacking = [path for path, n in kept.items() if n % 10 == 1]
        heading("Pages", "Right targets", "Of those with no redirect", "Deleted pages given a target")
        shares = len(right) / len(kept), len(right.intersection(lacking)) / len(lacking)
        row(f"{count:,}", *(f"{each:.2%}" for each in shares), sum(bool(found[path]) for path in old.keys() - kept))
        heading("Command", "Seconds", "Processor seconds", "Megabytes")
        for name, each in (("The first crawl", first), ("The run that finds the move", run), ("moves", listing)):
            row(name, f"{each.seconds:.0f}", f"{each.processor:.0f}", f"{each.megabytes:.0f}")
        reasons = [each for each in run.json["reasons"].values() if "moved here" in each]
        print(
            f"Of the first {len(reasons):,} moved pages, {sum(', and' in each for each in reasons):,} were found edited."
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
